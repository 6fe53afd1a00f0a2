! Copy-in and copy-out with absent OPTIONAL, VOLATILE, VALUE and partly defined arguments.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module callees
  implicit none
  integer, pointer :: kept(:) => null()
contains
  subroutine bump(n, x, y)
    integer, intent(in) :: n
    integer, intent(inout) :: x(n)
    integer, intent(inout), optional :: y(n)
    x = x + 100
    if (present(y)) y = -y
  end subroutine bump

  subroutine relay(x, y)
    integer, intent(inout) :: x(:)
    integer, intent(inout), optional :: y(:)
    call bump(size(x), x, y)
  end subroutine relay

  elemental integer function plus(x, y)
    integer, intent(in) :: x
    integer, intent(in), optional :: y
    plus = x + 1000
    if (present(y)) plus = x + y
  end function plus

  subroutine add_maybe(x, y)
    integer, intent(inout) :: x(:)
    integer, intent(in), optional :: y(:)
    x = plus(x, y)
  end subroutine add_maybe

  integer function masked_sum(x, mask)
    integer, intent(in) :: x(:)
    logical, intent(in), optional :: mask(:)
    masked_sum = sum(x, mask=mask) + 100*maxloc(x, 1, mask=mask)
  end function masked_sum

  subroutine shift_maybe(x, edge)
    integer, intent(inout) :: x(:)
    integer, intent(in), optional :: edge
    x = eoshift(x, -1, edge)
  end subroutine shift_maybe

  subroutine second_only(x)
    integer :: x(*)
    x(2) = 0
  end subroutine second_only

  subroutine from_old(to, from)
    integer, intent(out) :: to(4)
    integer, intent(in) :: from(4)
    integer :: i
    do i = 1, 4
      to(i) = from(5 - i)
    end do
  end subroutine from_old

  subroutine by_value(to, from)
    integer, intent(out) :: to(:)
    integer, value :: from
    to(1) = 0
    to(2:) = from
  end subroutine by_value

  subroutine keep(x)
    integer, target :: x(:)
    kept => x
  end subroutine keep

  subroutine slide(x)
    integer, volatile :: x(:)
    x(2:) = x(:size(x)-1) + x(1)
  end subroutine slide
end module callees

program argument_copies
  use checks
  use callees
  implicit none
  integer, parameter :: constants(4) = [1, 2, 3, 4]
  integer, target :: a(8)
  integer, volatile :: v(6)
  integer, allocatable :: unallocated(:)
  integer, pointer :: nothing(:) => null()
  integer :: two

  two = 2 + command_argument_count()
  call ramp(a)
  call relay(a(1:8:two))
  call same('absent argument passed on', a, [101, 2, 103, 4, 105, 6, 107, 8])
  call ramp(a)
  call relay(a(1:8:two), a(8:1:-two))
  call same('interleaved sections', a, [101, -2, 103, -4, 105, -6, 107, -8])
  call ramp(a)
  call bump(2, a(1:2), unallocated)
  call bump(2, a(8:7:-1), nothing)
  call same('unallocated and null mean absent', a, [101, 102, 3, 4, 5, 6, 107, 108])
  call ramp(a)
  call add_maybe(a(1:4))
  call add_maybe(a(5:8), constants(4:1:-1))
  call same('absent in an elemental call', a, [1001, 1002, 1003, 1004, 9, 9, 9, 9])
  call ramp(a)
  call same('absent mask', [masked_sum(a), masked_sum(a, a < 4)], [836, 306])
  call shift_maybe(a(1:4))
  call shift_maybe(a(5:8), 9)
  call same('absent boundary', a, [0, 1, 2, 3, 9, 5, 6, 7])
  call ramp(a)
  call second_only(a(8:1:-3))
  call same('other elements survive the copy-out', a, [1, 2, 3, 4, 0, 6, 7, 8])
  call ramp(a)
  call from_old(a(1:4), (a(1:4)))
  call from_old(a(5:8), a(5:8) + 0)
  call same('expressions are copies', a, [4, 3, 2, 1, 8, 7, 6, 5])
  call by_value(a(1:3), a(1))
  call same('value is a copy', a(1:3), [0, 4, 4])
  call ramp(a)
  call keep(a(2:8:two))
  kept = 0
  call same('a target section is not copied', a, [1, 0, 3, 0, 5, 0, 7, 0])
  v = [1, 2, 3, 4, 5, 6]
  v = v(6:1:-1)
  call slide(v(1:6:two))
  call same('volatile', (v), [6, 5, 12, 3, 10, 1])
  call finish()
end program argument_copies
