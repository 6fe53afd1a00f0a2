! Array-valued and operator functions that are small enough to inline.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -g -march=native -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module small
  use checks
  implicit none
  integer :: calls = 0
  integer, allocatable :: global(:)
  type vector
    integer :: tag = 7
    integer, allocatable :: v(:)
  end type vector
  interface operator(+)
    module procedure add
  end interface operator(+)
  interface operator(-)
    module procedure mirror
  end interface operator(-)
contains
  pure function plus_size(y) result(r)
    integer, intent(in) :: y(:)
    integer :: r(size(y))
    r = y + size(y)
  end function plus_size

  pure function head(x, n) result(r)
    integer, intent(in) :: n, x(n)
    integer :: r(n)
    r = plus_size(x)
  end function head

  pure function from_zero(x) result(r)
    integer, intent(in) :: x(0:)
    integer :: r(0:size(x) - 1)
    r = x(ubound(x, 1):0:-1) + x(0)
  end function from_zero

  pure function regrouped(x) result(r)
    integer, intent(in) :: x(2, 2)
    integer :: r(2, 2)
    r = transpose(x)
  end function regrouped

  function counted() result(r)
    integer :: r(size(global))
    calls = calls + 1
    r = global(2:-1:-1)
  end function counted

  pure type(vector) function add(a, b) result(r)
    type(vector), intent(in) :: a, b
    r%v = a%v + b%v
    r%tag = a%tag + b%tag
  end function add

  pure type(vector) function mirror(a) result(r)
    class(vector), intent(in) :: a
    r%v = -a%v(ubound(a%v, 1):lbound(a%v, 1):-1)
  end function mirror

  pure type(vector) function copy(a) result(r)
    type(vector), intent(in) :: a
    if (allocated(a%v)) r%v = a%v
  end function copy

  pure type(vector) function longer(a) result(r)
    type(vector), intent(in) :: a
    r%v = [a%v, size(a%v)]
  end function longer

  subroutine expect(label, x, tag, lower, values)
    character(*), intent(in) :: label
    type(vector), intent(in) :: x
    integer, intent(in) :: tag, lower, values(:)
    call same(label, [x%tag, lbound(x%v), x%v], [tag, lower, values])
  end subroutine expect
end module small

program inlined_functions
  use small
  implicit none
  integer :: a(6), b(2, 2), three, i
  type(vector) :: x, y, none, list(3)

  three = 3 + command_argument_count()
  call ramp(a)
  call same('size of a dummy shorter than its actual', head(a + 1, three), [5, 6, 7])
  a = from_zero(a + 1)
  call same('lower bound of a dummy', a, [9, 8, 7, 6, 5, 4])
  b = regrouped(a - 4)
  call same('regrouped elements', b, reshape([5, 3, 4, 2], [2, 2]))
  allocate (global(-1:2), source=[1, 2, 3, 4])
  global = counted() + counted()
  call same('side effects', [calls, lbound(global), global], [2, -1, 8, 6, 4, 2])

  allocate (x%v(0:2), source=[1, 2, 3])
  allocate (y%v(5:7), source=[10, 20, 30])
  x = x + y
  call expect('old bounds go', x, 14, 1, [11, 22, 33])
  x = x + (-(x + y))
  call expect('left side read backward', x, 21, 1, [-52, -20, 12])
  x = copy(y)
  call expect('bounds of a whole component stay', x, 7, 5, [10, 20, 30])
  x = longer(longer(x))
  call expect('left side grows', x, 7, 1, [10, 20, 30, 3, 4])
  x = copy(none)
  call holds('result is unallocated', .not. allocated(x%v))
  list = y + y
  list(1) = y
  forall (i = 1:3) list(i) = list(4 - i) + y
  call expect('FORALL', list(3), 14, 1, [20, 40, 60])
  associate (total => y + y)
    y%v = 0
    x = total
    y = total
  end associate
  call expect('selector used twice', y, 14, 1, x%v)
  call expect('selector outlives a change', x, 14, 1, [20, 40, 60])
  call finish()
end program inlined_functions
