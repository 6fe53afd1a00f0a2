! MAX and MIN that a DO loop accumulates: a residual and a time-step limit.
include 'harness.inc'

module do_max_min_m
  use harness
  implicit none
contains
  subroutine limits(n, old, new, residual, step)
    integer, intent(in) :: n
    real(dp), intent(in) :: old(n), new(n)
    real(dp), intent(out) :: residual, step
    integer :: i, first
#ifdef HAND
    integer, parameter :: lanes = 32
    real(dp) :: most(lanes), least(lanes)
    most = 0
    least = huge(step)
    do first = 1, n - lanes + 1, lanes
      do i = 1, lanes
        most(i) = max(most(i), abs(new(first + i - 1) - old(first + i - 1)))
        least(i) = min(least(i), new(first + i - 1)*old(first + i - 1))
      end do
    end do
    residual = maxval(most)
    step = minval(least)
#else
    first = 1
    residual = 0
    step = huge(step)
#endif
    do i = first, n
      residual = max(residual, abs(new(i) - old(i)))
      step = min(step, new(i)*old(i))
    end do
  end subroutine limits
end module do_max_min_m

program do_max_min
  use do_max_min_m
  implicit none
  real(dp), allocatable :: old(:), new(:)
  real(dp) :: residual, step
  integer :: n, rep

  n = hidden(10003)
  allocate (old(n), new(n))
  call fill(old)
  call fill(new)

  call start_clock()
  do rep = 1, hidden(40000)
    call fill(new(1 + mod(rep, n)))
    call limits(n, old, new, residual, step)
    call absorb(residual + step)
  end do
  call stop_clock()

  call report()
end program do_max_min
