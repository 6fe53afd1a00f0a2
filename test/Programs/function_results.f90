! Array functions that can see the variable to which their result is assigned.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module makers
  implicit none
  integer :: table(5)
  integer, pointer :: peek(:) => null()
  type :: link
    integer, pointer :: p(:)
  end type link
  abstract interface
    function maker() result(r)
      integer :: r(5)
    end function maker
  end interface
contains
  pure function table_reversed() result(r)
    integer :: r(5), i
    do i = 1, 5
      r(i) = table(6 - i)
    end do
  end function table_reversed

  pure integer function table_at(i)
    integer, intent(in) :: i
    table_at = table(i)
  end function table_at

  function indirect() result(r)
    integer :: r(5), i
    do i = 1, 5
      r(i) = table_at(6 - i)
    end do
  end function indirect

  elemental integer function plus_head(x)
    integer, intent(in) :: x
    plus_head = x + table(1)
  end function plus_head

  function peeked() result(r)
    integer :: r(5), i
    do i = 1, 5
      r(i) = peek(6 - i)
    end do
  end function peeked

  function followed(l) result(r)
    type(link), intent(in) :: l
    integer :: r(5), i
    do i = 1, 5
      r(i) = l%p(6 - i)
    end do
  end function followed

  pure function flipped(x) result(r)
    integer, intent(in) :: x(:)
    integer :: r(size(x)), i
    r = 0
    do i = 1, size(x)
      r(i) = x(size(x) + 1 - i)
    end do
  end function flipped

  function through(f) result(r)
    procedure(maker) :: f
    integer :: r(5)
    r = f()
  end function through

  recursive function rotated(x, times) result(r)
    integer, intent(in) :: x(5), times
    integer :: r(5)
    r = [x(5), x(1:4)]
    if (times > 1) r = rotated(r, times - 1)
  end function rotated

  pure function squares(n) result(r)
    integer, intent(in) :: n
    integer :: r(n), i
    do i = 1, n
      r(i) = i*i + n
    end do
  end function squares
end module makers

program function_results
  use checks
  use makers
  implicit none
  integer, parameter :: down(5) = [5, 4, 3, 2, 1]
  integer :: a(5), wide(10)
  integer, target :: t(5)
  integer, allocatable :: grown(:)
  real :: x(3)
  type(link) :: l

  call ramp(table)
  table = table_reversed()
  call same('module variable', table, down)
  call ramp(table)
  table = indirect()
  call same('module variable, one call deeper', table, down)
  call ramp(table)
  table = plus_head(table)
  call same('elemental function reads the module variable', table, [2, 3, 4, 5, 6])
  call ramp(a)
  a = host_reversed()
  call same('host variable', a, down)
  call ramp(a)
  a = through(host_reversed)
  call same('host variable through a dummy procedure', a, down)
  call ramp(t)
  peek => t
  t = peeked()
  call same('module pointer', t, down)
  call ramp(t)
  l%p => t
  t = followed(l)
  call same('pointer component of an argument', t, down)
  call ramp(a)
  a = flipped(a)
  call same('argument', a, down)
  call ramp(a)
  a(2:5) = flipped(a(1:4))
  call same('overlapping argument', a, [1, 4, 3, 2, 1])
  call ramp(a)
  a = rotated(a, 3)
  call same('recursion', a, [3, 4, 5, 1, 2])
  call ramp(wide)
  wide(2:10:2) = flipped(down)
  call same('strided destination', wide, [1, 1, 3, 2, 5, 3, 7, 4, 9, 5])
  a = 3
  a(1:3) = squares(a(1))
  call same('extent taken from the destination', a, [4, 7, 12, 3, 3])
  grown = [1, 2]
  grown = squares(size(grown) + 2)
  call same('destination reallocated', grown, [5, 8, 13, 20])
  x = squares(3)
  call holds('conversion of the result', x(1) == 4 .and. x(2) == 7 .and. x(3) == 12)
  call finish()
contains
  function host_reversed() result(r)
    integer :: r(5), i
    do i = 1, 5
      r(i) = a(6 - i)
    end do
  end function host_reversed
end program function_results
