! A filter whose width is an argument, and a constant in each call.
include 'harness.inc'

module do_constant_width_m
  use harness
  implicit none
contains
  subroutine filter(n, half, weights, x, y)
    integer, intent(in) :: n, half
    real(dp), intent(in) :: weights(-half:half), x(1 - half:n + half)
    real(dp), intent(out) :: y(n)
    integer :: i, k
    !$omp parallel do
    do i = 1, n
      y(i) = 0
#ifdef HAND
      do k = -2, 2
#else
      do k = -half, half
#endif
        y(i) = y(i) + weights(k)*x(i + k)
      end do
    end do
  end subroutine filter
end module do_constant_width_m

program do_constant_width
  use do_constant_width_m
  implicit none
  real(dp), allocatable :: x(:), y(:)
  real(dp) :: weights(5)
  integer :: n, rep

  n = hidden(1000)
  allocate (x(n + 4), y(n))
  call fill(x)
  call fill(weights)

  call start_clock()
  do rep = 1, hidden(200000)
    call filter(n, 2, weights, x, y)
    x(1 + mod(rep, n)) = 0.5_dp + y(7)/16
  end do
  call stop_clock()

  call absorb(y)
  call report()
end program do_constant_width
