! Assignment of structures with allocatable components.
!
! RUN: spruce -O0 -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O1 -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -g -march=native -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module records
  use checks
  implicit none
  type item
    integer :: n = 0
    integer, allocatable :: v(:)
    character(:), allocatable :: s
  end type item
  type, extends(item) :: bag
    type(item), allocatable :: items(:), first
    type(bag), pointer :: other => null()
  end type bag
  type tagged
    integer :: copies = 0
  contains
    procedure :: copy_tag
    generic :: assignment(=) => copy_tag
  end type tagged
  type counted
    type(tagged) :: tag
    integer, allocatable :: v(:)
  end type counted
  type tree
    integer :: n = 0
    type(tree), allocatable :: kids(:)
  end type tree
contains
  elemental subroutine copy_tag(to, from)
    class(tagged), intent(inout) :: to
    type(tagged), intent(in) :: from
    to%copies = from%copies + 1
  end subroutine copy_tag

  elemental type(item) function made(n)
    integer, intent(in) :: n
    made%n = n
    allocate (made%v(-1:n - 2), source=n)
    made%s = repeat('*', n)
  end function made

  function several(n) result(list)
    integer, intent(in) :: n
    type(item), allocatable :: list(:)
    integer :: i
    allocate (list(0:n - 1))
    do i = 1, n
      list(i - 1) = made(i)
    end do
  end function several

  ! Its number, if it is as `made` left it.
  elemental integer function number(x)
    type(item), intent(in) :: x
    number = -1
    if (.not. (allocated(x%v) .and. allocated(x%s))) return
    if (lbound(x%v, 1) == -1 .and. size(x%v) == x%n .and. all(x%v == x%n) .and. len(x%s) == x%n) &
      number = x%n
  end function number

  subroutine scalars()
    type(item) :: a, b, blank
    type(item), allocatable :: c
    type(bag), target :: x
    type(bag), pointer :: p
    a = made(3)
    b = a
    a%v = 0
    b = b
    c = b
    c = c
    b = (b)
    a = blank
    call same('scalars', number([a, b, c]), [-1, 3, 3])
    x%item = b
    x%items = several(3)
    x%first = x%items(2)
    x%item = x%first
    x%other => x
    x = x%other
    p => x
    p = x
    call same('parts of the left side', number([x%item, x%first, x%items]), [2, 2, 1, 2, 3])
    a = merge(b, x%first, x%n > 2)
    call holds('MERGE', number(a) == 2)
  end subroutine scalars

  subroutine arrays(n)
    integer, intent(in) :: n
    type(item), allocatable :: a(:), b(:), m(:, :)
    type(bag) :: bags(n)
    integer :: i
    a = several(n)
    call same('bounds of a result', lbound(a), [1])
    a(2:) = a(:n - 1)
    call same('shift', number(a), [1, 1, 2, 3])
    a = a(n:1:-1)
    call same('reversal', number(a), [3, 2, 1, 1])
    a(3:) = a(1)
    call same('broadcast of an element', number(a), [3, 2, 3, 3])
    a = a(2:3)
    a = [a, made(5)]
    a = a
    call same('shrinking and growing', number(a), [2, 3, 5])
    a = a(3)
    call same('broadcast to an allocatable', number(a), [5, 5, 5])
    allocate (b(0:n - 1))
    b = made([1, 2, 3, 4])
    a = b
    call same('bounds are taken', [lbound(a), number(a)], [0, 1, 2, 3, 4])
    a([3, 0]) = a([0, 3])
    where (a%n == 2) a = a(n - 1:0:-1)
    call same('vector subscripts and WHERE', number(a), [4, 3, 3, 1])
    forall (i=0:n - 1) b(i) = b(n - 1 - i)
    call same('FORALL', number(b), [4, 3, 2, 1])
    m = reshape(b, [2, 2])
    m = transpose(m)
    b = cshift(pack(m, m%n > 1), 1)
    call same('transformations', number(b), [2, 3, 4])
    bags%item = a
    bags(2:)%item = bags(:n - 1)%item
    call same('parents', number(bags%item), [4, 4, 3, 3])
    a = b(2:1)
    a = made(1)
    b = a
    call same('no elements', [size(a), size(b)], [0, 0])
  end subroutine arrays

  subroutine user_code()
    type(counted) :: a, b
    type(counted), allocatable :: c
    type(tree) :: t
    class(item), allocatable :: poly
    type(item) :: plain
    a%v = [1]
    b = a
    allocate (c, source=b)
    call same('defined assignment of a component', [b%tag%copies, c%tag%copies, c%v], [1, 1, 1])
    allocate (t%kids(2))
    allocate (t%kids(2)%kids(3))
    t%kids(2)%kids%n = 4
    t%kids(1) = t%kids(2)
    call same('recursive type', t%kids(1)%kids%n, [4, 4, 4])
    allocate (bag :: poly)
    poly%n = 6
    poly%v = [2]
    plain = poly
    call same('polymorphic right side', [plain%n, plain%v], [6, 2])
  end subroutine user_code

  subroutine threads(n)
    integer, intent(in) :: n
    type(item) :: seed, own, last, list(n), copy(n)
    type(item), allocatable :: scratch(:)
    integer :: i
    seed = made(2)
    !$omp parallel do firstprivate(seed) private(own, scratch) lastprivate(last)
    do i = 1, n
      allocate (scratch(2), source=seed)
      own = made(i)
      scratch(1) = own
      list(i) = scratch(1)
      last = scratch(2)
      deallocate (scratch)
    end do
    !$omp parallel workshare
    copy = list(n:1:-1)
    copy(1) = last
    !$omp end parallel workshare
    call same('threads', number(copy), [2, (i, i=n - 1, 1, -1)])
  end subroutine threads
end module records

program main
  use records
  implicit none
  integer :: round
  do round = 1, 2
    call scalars()
    call arrays(4)
    call user_code()
    call threads(9)
  end do
  call finish()
end program main
