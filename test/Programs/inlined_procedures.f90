! Small procedures as real programs write them, on arguments that overlap the left side. Each
! result is compared with that of plain loops.
! RUN: spruce -w -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -w -O2 -g -fspruce-verify-phases -I %inputs %s && %valgrind ./a.out | FileCheck %s
! RUN: spruce -w -O2 -fcheck=all -I %inputs %s && ./a.out 2> notes.txt | FileCheck %s
! RUN: spruce -w -O3 -march=native -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module small
  use checks
  implicit none
  integer :: width, calls = 0
contains
  pure function difference(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x)), n
    n = size(x)
    z(1) = 0
    z(2:n - 1) = x(3:) - x(:n - 2)
    z(n) = -1
  end function

  pure function outer(x, y) result(z)
    integer, intent(in) :: x(:), y(0:)
    integer :: z(size(x), 0:size(y) - 1), j
    do j = 0, ubound(y, 1)
      z(:, j) = x*y(j)
    end do
  end function

  pure function reversed(x) result(z)
    integer, intent(in) :: x(width)
    integer :: z(width), i
    do i = width, 1, -1
      z(width + 1 - i) = x(i)
    end do
  end function

  pure function product_of(a, x) result(z)
    integer, intent(in) :: a(:, :), x(:)
    integer :: z(size(a, 1)), i, k
    do i = 1, size(a, 1)
      z(i) = 0
      do k = 1, size(x)
        z(i) = z(i) + a(i, k)*x(k)
      end do
    end do
  end function

  pure function bordered(x) result(z)
    integer, intent(in) :: x(:, :)
    integer :: z(size(x, 1), size(x, 2)), i, j
    z = 7
    do j = 2, size(x, 2) - 1
      do i = 2, size(x, 1) - 1
        z(i, j) = x(i - 1, j) + x(i, j + 1)
      end do
    end do
    z(1, :) = x(1, :)
  end function

  ! Each element needs the one before it.
  pure function running(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x)), i
    z(1) = x(1)
    do i = 2, size(x)
      z(i) = z(i - 1) + x(i)
    end do
  end function

  ! So does each trip.
  pure function counted(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x)), i, total
    total = 0
    do i = 1, size(x)
      total = total + x(i)
      z(i) = total
    end do
  end function

  pure function extended(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(0:size(x) - 1), n
    n = size(x) - 1
    z(1:n - 1) = x(3:) - x(:n - 1)
    z(0) = z(1)
    z(n) = z(n - 1) + z(0)
  end function

  function accumulated(x) result(z)
    integer, intent(in) :: x(:)
    integer, allocatable :: z(:), twice(:), halves(:)
    integer :: i
    twice = 2*x
    allocate (halves(size(x)), z(2:size(x) + 1))
    halves(:) = twice/2
    deallocate (twice)
    z(2) = halves(1)
    do i = 2, size(x)
      z(i + 1) = z(i) + halves(i)
    end do
    if (allocated(twice)) z = 0
  end function

  pure function flipped(x) result(z)
    character(3), intent(in) :: x(:)
    character(3) :: z(size(x))
    integer :: i
    do i = 1, size(x)
      z(i) = x(size(x) + 1 - i)(2:)
    end do
  end function

  pure function clipped(x, limit) result(z)
    integer, intent(in) :: x(:), limit
    integer :: z(size(x)), work(size(x))
    work = 2*x
    z = work + 1
    where (z > limit) z = limit
    z = z - 1
  end function

  function scaled(x, by) result(z)
    integer, intent(in), contiguous :: x(:)
    integer, value, optional :: by
    integer, allocatable :: z(:)
    z = x
    if (.not. present(by)) return
    by = by + 1
    z = z*by
  end function

  function shifted(x, by) result(z)
    integer, intent(in) :: x(:)
    integer, intent(in), optional :: by
    integer, allocatable :: z(:)
    integer :: i
    allocate (z(0:size(x) - 1), source=1)
    if (present(by)) z = by
    do i = 0, size(x) - 1
      z(i) = z(i) + x(i + 1)
    end do
  end function

  function passed_on(x, by) result(z)
    integer, intent(in) :: x(:)
    integer, intent(in), optional :: by
    integer :: z(size(x))
    z = shifted(x, by) + 1
  end function

  function numbered(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x))
    integer, save :: number = 0
    number = number + 1
    z = x + number
    calls = calls + 1
  end function

  function wrapped(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x))
    z = 0
    call add_to(z, x)
  end function

  pure function cross(x, y) result(z)
    integer, intent(in) :: x(3), y(3)
    integer :: z(3)
    z(1) = x(2)*y(3) - x(3)*y(2)
    z(2) = x(3)*y(1) - x(1)*y(3)
    z(3) = x(1)*y(2) - x(2)*y(1)
  end function

  subroutine add_to(x, y)
    integer, intent(inout) :: x(:)
    integer, intent(in) :: y(:)
    if (size(x) /= size(y)) error stop 'sizes differ'
    x = x + y
  end subroutine

  subroutine add_flat(m, n, x, y)
    integer, intent(in) :: m, n, y(m, n)
    integer, intent(inout) :: x(m, n)
    integer :: i, j
    do j = 1, n
      do i = 1, m
        x(i, j) = x(i, j) + y(i, j)
      end do
    end do
  end subroutine

  integer function spoiled(x)
    integer, value :: x(3)
    x(1) = 100
    spoiled = sum(x)
  end function

  elemental integer function graded(x)
    integer, intent(in) :: x
    graded = -1
    if (x == 7) return
    select case (x)
    case (:2)
      graded = 0
    case (3, 5:6)
      graded = 1
      if (x == 6) return
      graded = 2
    case (9:)
      graded = x
    case default
      graded = 3
    end select
  end function

  elemental subroutine exchange(x, y)
    integer, intent(inout) :: x, y
    integer :: old
    old = x
    x = y
    y = old
  end subroutine

  elemental function marked(s) result(r)
    character(*), intent(in) :: s
    character(len(s) + 1) :: r
    r = s
    r(len(r):) = s(1:1)
  end function

  elemental complex function turned(c)
    complex, intent(in) :: c
    turned%re = -c%im
    turned%im = c%re
  end function

  subroutine results(n)
    integer, intent(in) :: n
    integer :: a(n), b(n), x(n, n), want(n), want2(n, n), i, j
    integer, allocatable :: c(:)
    width = n
    call ramp(a)
    b = a**2
    a = a + difference(a*a)
    call same('pieces', a, [1, (5*i, i=2, n - 1), n - 1])
    call ramp(x)
    forall (i=1:n, j=1:n) want2(i, j) = x(i, j) + x(i, 1)*x(1, j)
    x = x + outer(x(:, 1), x(1, :))
    call same('columns', x, want2)
    call ramp(a)
    a = reversed(a)
    call same('elements', a, [(n + 1 - i, i=1, n)])
    call ramp(x)
    call ramp(a)
    want = matmul(x, a + 1)
    a = 1 + product_of(x, a + 1)
    call same('sums', a, want + 1)
    want2 = 7
    want2(2:n - 1, 2:n - 1) = x(:n - 2, 2:n - 1) + x(2:n - 1, 3:)
    want2(1, :) = x(1, :)
    x = 2*bordered(x)
    call same('overwritten', x, 2*want2)
    call ramp(a)
    call same('recurrences', running(a + 0) + counted(a), [(i*(i + 1), i=1, n)])
    call same('copied ends', 1 + extended(a*a), [9, (4*i + 1, i=2, n - 1), 4*n + 5])
    c = accumulated(a)
    c = accumulated(c(n:1:-1))
    a(n:1:-1) = accumulated(b)
    call same('in the left side', [lbound(c), c(:2), a(n - 1:)], [1, n*(n + 1)/2, n*n, 5, 1])
    call ramp(a)
    call same('WHERE', 1 + clipped(a, 6), [3, 5, (6, i=3, n)])
    j = 2
    a(:n/2) = scaled(a(2::2), j) + scaled(b(:n/2))
    call same('allocatable', [a(:n/2), j], [(6*i + i*i, i=1, n/2), 2])
    c = shifted(b)
    c = shifted(c(2:), 5)
    call same('bounds', [lbound(c), c], [1, (i*i + 6, i=2, n)])
    call same('OPTIONAL', passed_on(b) + passed_on(b, 3), 2*b + 6)
    a = numbered(b) + 1
    a = numbered(a) - b
    call same('SAVE', [a, calls], [(4, i=1, n), 2])
    call same('wrapper', 1 + wrapped(b), b + 1)
    call ramp(x)
    do i = 1, n
      x(i, :3) = cross(x(i, :3), x(:3, n))
    end do
    call same('rows', x(1, :3), cross([11, 12, 13], [10, 20, 30] + n))
  end subroutine

  subroutine arguments(n)
    integer, intent(in) :: n
    integer, target :: a(n)
    integer :: b(n), x(n, n), want2(n, n), i
    integer, pointer :: p(:)
    call ramp(a)
    p => a(n:1:-1)
    call add_to(a, 2*p)
    call same('expression', a, [(2*n + 2 - i, i=1, n)])
    call ramp(x)
    want2 = x + transpose(x)
    call add_flat(n, n, x, transpose(x))
    call same('explicit shape', x, want2)
    call ramp(a)
    call add_flat(2, n/2, a, a(n:1:-1) + 0)
    call same('regrouped', a(:n/2*2), [(n + 1, i=1, n/2*2)])
    call ramp(x)
    want2 = x + transpose(x)
    call add_flat(n*n, 1, x, transpose(x))
    call same('flattened', x, want2)
    call ramp(a)
    call same('VALUE', [spoiled(a(:3)), a(1)], [105, 1])
    a = graded(a)
    call same('branches', a(:10), [0, 0, 2, 3, 2, 1, -1, 3, 9, 10])
    ! The same variables swap their roles from one call to the next.
    call ramp(a)
    do i = 1, n - 1
      call exchange(a(i), a(i + 1))
    end do
    b = 0
    call exchange(a, b)
    call same('exchange', a + b, [(i, i=2, n), 1])
    !$omp parallel do
    do i = 1, n
      x(:, i) = i + clipped(b*i, 1)
    end do
    call same('threads', x, spread([(i, i=1, n)], 1, n))
    a = 1 + with_host(b) + with_sibling()
    call same('host', a, 5*b + 1)
  contains
    function with_host(y) result(z)
      integer, intent(in) :: y(:)
      integer :: z(n)
      z = y + b
    end function

    function with_sibling() result(z)
      integer :: z(n)
      z = b + with_host(b)
    end function
  end subroutine

  subroutine other_types()
    character(3) :: s(2) = ['abc', 'xyz']
    character(4) :: t(2)
    complex :: c(2) = [(1, 2), (3, 4)]
    t = marked(s(2:1:-1))
    s = marked(s(:)(2:3))
    call holds('strings', all(t == ['xyzx', 'abca']) .and. all(s == ['bcb', 'yzy']))
    s = flipped(flipped(s(:)(2:)//'!'))
    call holds('arrays of strings', all(s == ['!', '!']))
    c = turned(c)
    call holds('complex', all(c == [(-2, 1), (-4, 3)]))
  end subroutine
end module

program main
  use small
  call results(21 + command_argument_count())
  call arguments(21 + command_argument_count())
  call other_types()
  call finish()
end program
