! LOG, COS, a real power and NINT over rank-2 arrays with lower bounds of zero.
include '../harness.inc'

module elemental_math_m
  use harness
  implicit none
contains
  subroutine respond(n, m, p, t, shift, level)
    integer, intent(in) :: n, m
    real(dp), intent(in) :: p(0:n, 0:m), shift
    real(dp), intent(inout) :: t(0:n, 0:m)
    integer, intent(out) :: level(0:n, 0:m)
#ifdef HAND
    integer :: i, j
    do j = 0, m
      do i = 0, n
        t(i, j) = 0.5_dp*t(i, j) + p(i, j)**0.286_dp + log(1 + p(i, j))*cos(p(i, j) + shift)
      end do
      do i = 0, n
        level(i, j) = int(16*p(i, j) + 0.5_dp)
      end do
    end do
#else
    t = 0.5_dp*t + p**0.286_dp + log(1 + p)*cos(p + shift)
    level = nint(16*p)
#endif
  end subroutine respond
end module elemental_math_m

program elemental_math
  use elemental_math_m
  implicit none
  real(dp), allocatable :: p(:, :), t(:, :)
  integer, allocatable :: level(:, :)
  integer :: n, m
  integer :: rep

  n = hidden(127)
  m = hidden(24)
  allocate (p(0:n, 0:m), t(0:n, 0:m), level(0:n, 0:m))
  call fill(p)
  call fill(t)

  call start_clock()
  do rep = 1, hidden(2000)
    call respond(n, m, p, t, 0.01_dp*mod(rep, 100), level)
    call absorb(t(mod(rep, n), mod(rep, m)))
  end do
  call stop_clock()

  call absorb(t)
  call absorb(level)
  call report()
end program elemental_math
