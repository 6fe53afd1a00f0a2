! A Jacobi step and the copy back, on a grid that overflows the cache.
include 'harness.inc'

module do_two_sweeps_m
  use harness
  implicit none
contains
  subroutine smooth(m, n, u, next)
    integer, intent(in) :: m, n
    real(dp), intent(inout) :: u(m, n), next(m, n)
    integer :: i, j
    !$omp parallel do
    do j = 2, n - 1
      do i = 2, m - 1
        next(i, j) = 0.25_dp*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
      end do
#if defined(HAND) && !defined(_OPENMP)
      if (j > 2) u(2:m - 1, j - 1) = next(2:m - 1, j - 1)
    end do
    u(2:m - 1, n - 1) = next(2:m - 1, n - 1)
#else
    end do
    !$omp parallel do
    do j = 2, n - 1
      do i = 2, m - 1
        u(i, j) = next(i, j)
      end do
    end do
#endif
  end subroutine smooth
end module do_two_sweeps_m

program do_two_sweeps
  use do_two_sweeps_m
  implicit none
  real(dp), allocatable :: u(:, :), next(:, :)
  integer :: m, n, rep

  m = hidden(1000)
  n = hidden(4000)
  allocate (u(m, n), next(m, n), source=0.0_dp)
  call fill(u)

  call start_clock()
  do rep = 1, hidden(20)
    call smooth(m, n, u, next)
  end do
  call stop_clock()

  call absorb(u)
  call report()
end program do_two_sweeps
