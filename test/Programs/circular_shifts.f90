! CSHIFT and EOSHIFT with negative, oversized and array-valued shifts on arrays of run-time size.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module shifts
  implicit none
contains
  subroutine add_left(n, u, v)
    integer, intent(in) :: n, u(n)
    integer, intent(out) :: v(n)
    v = u + 100*cshift(u, -1)
  end subroutine add_left

  subroutine add_below(n, m, u, v)
    integer, intent(in) :: n, m, u(n, m)
    integer, intent(out) :: v(n, m)
    v = u + 100*cshift(u, -1, dim=2)
  end subroutine add_below

  subroutine add_right(n, u, v)
    integer, intent(in) :: n, u(-3:n-4)
    integer, intent(out) :: v(n)
    v = u + 100*cshift(u, 1)
  end subroutine add_right

  subroutine turn(u, s)
    integer, intent(inout) :: u(:)
    integer, intent(in) :: s
    u = cshift(u, s)
  end subroutine turn

  subroutine push(u, s)
    integer, intent(inout) :: u(:)
    integer, intent(in) :: s
    u = eoshift(u, s, boundary=u(2))
  end subroutine push
end module shifts

program circular_shifts
  use checks
  use shifts
  implicit none
  integer :: u(5), v(5), e(5), b(2, 3), c(2, 3), n, s, i

  n = 5 + command_argument_count()
  call ramp(u)
  call add_left(n, u, v)
  call same('constant shift -1', v, [501, 102, 203, 304, 405])
  call add_right(n, u, v)
  call same('negative lower bound', v, [201, 302, 403, 504, 105])
  call add_left(n - 4, u, v)
  call same('one element', v(1:1), [101])
  call add_left(n - 5, u, v)
  call ramp(b)
  call add_below(n - 3, n - 2, b, c)
  call same('constant shift -1 along dimension 2', c, reshape([1311, 2321, 1112, 2122, 1213, 2223], [2, 3]))
  do s = -12, 12
    call ramp(u)
    call turn(u, s)
    do i = 1, 5
      e(i) = 1 + mod(i - 1 + s + 15, 5)
    end do
    call same('cshift in place', u, e)
    call ramp(u)
    call push(u, s)
    do i = 1, 5
      e(i) = 2
      if (i + s >= 1 .and. i + s <= 5) e(i) = i + s
    end do
    call same('eoshift in place, boundary from the array', u, e)
  end do
  call ramp(u)
  u = cshift(u, u(2))
  call same('shift taken from the array', u, [3, 4, 5, 1, 2])
  call ramp(u)
  u(1:n:2) = cshift(u(n:1:-2), -1)
  call same('strided sections', u, [1, 2, 5, 4, 3])
  call ramp(b)
  b = cshift(b, [-1, n - 1], dim=2)
  call same('array of shifts', b, reshape([13, 22, 11, 23, 12, 21], [2, 3]))
  call ramp(b)
  b = eoshift(b, [1, -2], boundary=b(:, 1), dim=2)
  call same('array of boundaries', b, reshape([12, 21, 13, 21, 11, 21], [2, 3]))
  call ramp(b)
  b = cshift(cshift(b, 1, 1), 1, 2)
  call same('nested', b, reshape([22, 12, 23, 13, 21, 11], [2, 3]))
  call finish()
end program circular_shifts
