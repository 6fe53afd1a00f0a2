! DECLARE REDUCTION, for each kind of identifier, type, statement and construct.
!
! RUN: spruce -fopenmp -O0 %s && env OMP_NUM_THREADS=3 ./a.out
! RUN: spruce -fopenmp -O2 %s && env OMP_NUM_THREADS=3 ./a.out && env OMP_NUM_THREADS=1 ./a.out
module declared
  implicit none
  type :: vec
    real(8) :: x = 0, y = 0
  end type
  type :: bag
    integer, allocatable :: items(:)
  end type
  type :: counted
    integer :: value = 1
  contains
    final :: forget
  end type
  integer :: alive = 0
  interface operator(+)
    module procedure add
  end interface
  interface operator(.join.)
    module procedure join
  end interface
  !$omp declare reduction(+ : vec : omp_out = omp_out + omp_in)
  !$omp declare reduction(max : vec : omp_out%x = max(omp_out%x, omp_in%x)) initializer(omp_priv = omp_orig)
  !$omp declare reduction(.join. : bag : omp_out = omp_out .join. omp_in) initializer(empty(omp_priv))
  !$omp declare reduction(add : integer, real(8), complex : omp_out = omp_out + omp_in)
  !$omp declare reduction(last : character(*) : omp_out = max(omp_out, omp_in))
  !$omp declare reduction(* : counted : scale(omp_out, omp_in)) initializer(note(omp_priv))
contains
  elemental type(vec) function add(a, b)
    type(vec), intent(in) :: a, b
    add = vec(a%x + b%x, a%y + b%y)
  end function
  type(bag) function join(a, b)
    type(bag), intent(in) :: a, b
    join = bag([a%items, b%items])
  end function
  subroutine empty(a)
    type(bag) :: a
    allocate (a%items(0))
  end subroutine
  subroutine scale(a, b)
    type(counted) :: a, b
    a%value = a%value * b%value
  end subroutine
  subroutine note(a)
    type(counted) :: a
    !$omp atomic
    alive = alive + 1
  end subroutine
  subroutine forget(a)
    type(counted) :: a
    !$omp atomic
    alive = alive - 1
  end subroutine

  subroutine orphaned(v, word)
    type(vec) :: v(0:)
    character(*) :: word
    integer :: i
    !$omp do reduction(+ : v) reduction(last : word) schedule(dynamic)
    do i = 1, 20
      v(mod(i, 2)) = v(mod(i, 2)) + vec(1, i)
      word = max(word, repeat(achar(96 + i), len(word)))
    end do
    if (v(0)%x /= 10) error stop 1
  end subroutine

  subroutine inner_scope(n)
    integer :: n, i
    !$omp declare reduction(add : integer : omp_out = ior(omp_out, omp_in))
    !$omp parallel do reduction(add : n)
    do i = 1, 9
      n = ior(n, 3)
    end do
  end subroutine
end module

program main
  use declared
  implicit none
  type(vec) :: v, peak, row(4)
  type(vec), allocatable :: grid(:, :)
  type(bag) :: b, bags(2)
  type(counted) :: c
  character(3) :: word
  integer :: i, n, counts(3)
  integer, allocatable :: held
  real(8) :: r
  complex :: z
  !$omp declare reduction(least : integer : omp_out = lesser(omp_out, omp_in)) initializer(omp_priv = huge(0))

  n = 1; r = 2; z = 3; held = 4; peak = vec(-5, 7)
  !$omp parallel do reduction(+ : v, n) reduction(add : r, z, held) reduction(max : peak)
  do i = 1, 100
    v = v + vec(i, -1)
    n = n + 1; r = r + 1; z = z + (0, 1); held = held + 1
    peak%x = max(peak%x, -dble(i))
    if (peak%y /= 7) error stop 2
  end do
  if (v%x /= 5050 .or. v%y /= -100 .or. n /= 101 .or. r /= 102) error stop 3
  if (z /= (3, 100) .or. held /= 104 .or. peak%x /= -1) error stop 4

  b = bag([100]); bags = b
  !$omp parallel reduction(.join. : b) reduction(* : c) num_threads(3)
  b%items = [b%items, 1]
  c%value = c%value * 2
  !$omp end parallel
  if (size(b%items) /= 4 .or. sum(b%items) /= 103 .or. c%value /= 8 .or. alive /= 0) error stop 5

  !$omp parallel sections reduction(.join. : bags)
  bags(1)%items = [bags(1)%items, 1]
  !$omp section
  bags(2)%items = [bags(2)%items, 2, 3]
  !$omp end parallel sections
  if (sum(bags(1)%items) /= 101 .or. sum(bags(2)%items) /= 105) error stop 6

  word = 'b'
  !$omp parallel
  call orphaned(row(1:4:2), word)
  !$omp end parallel
  if (any(row%y /= [110, 0, 100, 0]) .or. word /= 'ttt') error stop 7

  allocate (grid(-1:0, 2))
  counts = 0
  !$omp parallel do simd reduction(+ : grid, counts)
  do i = 1, 3000
    grid(-1, 2) = grid(-1, 2) + vec(1, 0)
    counts(mod(i, 3) + 1) = counts(mod(i, 3) + 1) + 1
  end do
  !$omp simd reduction(+ : grid)
  do i = 1, 10
    grid(0, 1) = grid(0, 1) + vec(1, 0)
  end do
  if (any([grid%x] /= [0, 10, 3000, 0]) .or. any(counts /= 1000)) error stop 8

  n = 4
  call inner_scope(n)
  if (n /= 7) error stop 9

  !$omp teams distribute parallel do reduction(least : n) reduction(max : peak) num_teams(2)
  do i = 3, 30
    n = min(n, i)
    peak%x = max(peak%x, dble(i))
  end do
  if (n /= 3 .or. peak%x /= 30) error stop 10
contains
  integer function lesser(a, b)
    integer, intent(in) :: a, b
    lesser = min(a, b)
  end function
  subroutine uses_host()
    n = 0
  end subroutine
end program
