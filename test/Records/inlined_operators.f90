! Constructors, defined operators and defined assignment, once they are inlined.

! RUN: spruce -w -O0 -I %inputs %s && %valgrind ./a.out
! RUN: spruce -w -O2 -fspruce-verify-phases -I %inputs %s && %valgrind ./a.out

include 'checks.inc'

module operators
  use checks
  implicit none
  type point
    integer :: w = 5, at(2) = [6, 7]
    integer, pointer :: next => null()
  end type
  type field
    integer :: tag(2) = 3
    integer, allocatable :: v(:)
  end type
  type guarded
    integer, allocatable :: v(:)
  contains
    procedure :: set
    generic :: assignment(=) => set
  end type
  type counter
    integer :: value = 0, copies = 0
  contains
    procedure :: count
    generic :: assignment(=) => count
  end type
  type, extends(counter) :: doubler
  contains
    procedure :: count => count_twice
  end type
  type state
    type(counter) :: one, many(2)
    character(2) :: name = ''
    integer, pointer :: next => null()
  end type
  type nested
    type(state) :: inner
    integer :: id(2) = 0
  end type
  type overriding
    type(doubler) :: part
  end type
  type finalized
    integer :: value = 0
  contains
    final :: note
  end type
  integer :: finalizations = 0
  interface operator(+)
    module procedure add, add_guarded
  end interface
  interface operator(-)
    module procedure subtract
  end interface
  interface operator(*)
    module procedure multiply
  end interface
contains
  elemental type(point) function moved(x)
    type(point), intent(in) :: x
    moved = point(x%at(1), [x%at(2), x%w])
  end function

  type(field) function add(x, y)
    type(field), intent(in) :: x, y
    add = field(x%tag + y%tag, x%v + y%v)
  end function

  type(field) function subtract(x, y) result(r)
    class(field), intent(in) :: x, y
    allocate (r%v, mold=x%v)
    call fill(r, x, y)
  end function

  subroutine fill(r, x, y)
    type(field), intent(inout) :: r
    type(field), intent(in) :: x, y
    integer :: i
    do i = lbound(x%v, 1), ubound(x%v, 1)
      r%v(i) = x%v(i) - y%v(lbound(y%v, 1) + ubound(x%v, 1) - i)
    end do
  end subroutine

  type(field) function multiply(s, x) result(r)
    integer, intent(in) :: s
    type(field), intent(in) :: x
    allocate (r%v(2:4))
    r%v = s*x%v
  end function

  type(field) function combined(x, y) result(r)
    type(field), intent(in) :: x, y
    r = 2*x + y
  end function

  type(field) function updated(x) result(r)
    type(field), intent(in) :: x
    r = x
    r%v = r%v + x%tag(1)
  end function

  type(field) function made(n) result(r)
    integer, intent(in) :: n
    call make(r, n)
  end function

  subroutine make(r, n)
    type(field), intent(out) :: r
    integer, intent(in) :: n
    if (.not. allocated(r%v)) allocate (r%v(n), source=n)
  end subroutine

  function reordered(x) result(z)
    type(point), intent(in) :: x(:)
    type(point) :: z(size(x))
    z(2:) = x(:size(x) - 1)
    z(1) = x(size(x))
    z(1)%w = -x(1)%w
  end function

  function copies(x) result(z)
    type(field), intent(in) :: x
    type(field) :: z(size(x%v))
    call make(z(1), 2)
  end function

  type(guarded) function add_guarded(x, y) result(r)
    type(guarded), intent(in) :: x, y
    r%v = x%v + y%v(size(y%v):1:-1)
  end function

  subroutine set(x, y)
    class(guarded), intent(inout) :: x
    type(guarded), intent(in) :: y
    x%v = y%v
  end subroutine

  elemental subroutine count(x, y)
    class(counter), intent(inout) :: x
    type(counter), intent(in) :: y
    x%value = -1
    x%value = y%value
    x%copies = x%copies + 1
  end subroutine

  elemental subroutine count_twice(x, y)
    class(doubler), intent(inout) :: x
    type(counter), intent(in) :: y
    x%copies = x%copies + 2
  end subroutine

  subroutine note(x)
    type(finalized), intent(inout) :: x
    finalizations = finalizations + x%value
  end subroutine

  function with_local(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x))
    type(finalized) :: local
    local%value = 1
    z = x + finalizations
  end function

  subroutine fields()
    type(field) :: a, b
    type(field), allocatable :: list(:)
    type(guarded) :: g
    allocate (a%v(0:2), source=[1, 2, 3])
    b = field(v=[10, 20, 30])
    a = a - a
    call same('MOLD=', [lbound(a%v), a%v], [0, -2, 0, 2])
    b = a - b - b
    call same('twice', [lbound(b%v), b%v, b%tag], [0, -62, -40, -18, 3, 3])
    a = 2*a
    call same('kept bounds', [lbound(a%v), a%v], [2, -4, 0, 4])
    b = field([1, 2], [a%v, 1])
    b = 3*b
    call same('new bounds', [lbound(b%v), b%v], [1, -12, 0, 12, 3])
    a = combined(a, a + a)
    call same('wrapper', [lbound(a%v), a%v, a%tag], [1, -16, 0, 16, 9, 9])
    a = field(a%v(:2), a%v(3:1:-1) + a%tag(1))
    call same('constructor', [a%v, a%tag], [25, 9, -7, -16, 0])
    a = updated(updated(2*a))
    call same('copy', [lbound(a%v), a%v, a%tag], [2, 56, 24, -8, 3, 3])
    a = made(3) + a
    call same('INTENT(OUT)', a%v, [59, 27, -5])
    list = copies((a))
    call same('arrays of fields', [size(list), list(1)%v], [3, 2, 2])
    a = field()
    call holds('no component', .not. allocated(a%v))
    g%v = [1, 2, 4]
    g = g + g + g
    call same('defined assignment', g%v, [9, 6, 6])
  end subroutine

  subroutine components()
    type(nested) :: x(3)
    type(overriding) :: y, z
    type(point) :: p(2)
    integer, target :: place
    integer :: i
    x%inner%one%value = [1, 2, 3]
    x(1)%inner%name = 'ab'
    x(1)%inner%next => place
    x(1)%id = [4, 5]
    x = x(3:1:-1)
    call same('reversed', [x%inner%one%value, x(3)%id], [3, 2, 1, 4, 5])
    call holds('the rest', x(3)%inner%name == 'ab' .and. associated(x(3)%inner%next, place))
    do i = 1, 2
      x(i) = x(2*i - 1)
    end do
    x(2:) = x(1)
    call same('counts', [x%inner%one%value, x%inner%many(2)%copies], [3, 3, 3, 2, 3, 2])
    y = z
    call holds('overridden', y%part%copies == 2)
    p(2) = point(1, next=place)
    p = moved(p(2:1:-1))
    call same('points', [p%w, p(1)%at, p(2)%at], [6, 6, 7, 1, 7, 5])
    p = reordered(reordered(moved(p)))
    call same('arrays of points', [p%w, p(1)%at], [7, -7, 1, 6])
    call holds('default', .not. associated(p(1)%next))
    call same('finalized', with_local([1, 2] + i) + 0, [4, 5])
    call holds('once', finalizations == 1)
  end subroutine
end module

program main
  use operators
  call fields()
  call components()
  call finish()
end program
