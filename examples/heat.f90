! Heat spreads through a plate from a hot edge and a hot spot, while the plate radiates.
program heat
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  implicit none
  integer, parameter :: n = 400, steps = 2000
  real(dp), allocatable :: t(:, :)
  real(dp) :: hottest
  integer :: step
  integer(int64) :: started, stopped, ticks_a_second

  allocate (t(0:n+1, 0:n+1), source=20.0_dp)
  t(:, 0) = 100
  t(n/2-20:n/2+20, n/2-20:n/2+20) = 500

  call system_clock(started, ticks_a_second)
  do step = 1, steps
    call diffuse(t, 0.2_dp)
    where (t(1:n, 1:n) > 150) t(1:n, 1:n) = t(1:n, 1:n) - 1.0e-4_dp*(t(1:n, 1:n) - 150)
    hottest = maxval(t(1:n, 1:n))
    if (hottest < 100) exit
  end do
  call system_clock(stopped)

  print '(a, f10.4)', 'mean temperature ', sum(t(1:n, 1:n))/n**2
  print '(a, f10.4)', 'hottest point    ', hottest
  print '(a, i10)', 'cells above 50   ', count(t(1:n, 1:n) > 50)
  print '(a, f10.3)', 'seconds          ', real(stopped - started, dp)/ticks_a_second

contains

  subroutine diffuse(u, rate)
    real(dp), intent(inout) :: u(0:, 0:)
    real(dp), intent(in) :: rate
    integer :: nx, ny
    nx = size(u, 1) - 2
    ny = size(u, 2) - 2
    u(1:nx, 1:ny) = (1 - 4*rate)*u(1:nx, 1:ny) &
      + rate*(u(0:nx-1, 1:ny) + u(2:nx+1, 1:ny) + u(1:nx, 0:ny-1) + u(1:nx, 2:ny+1))
  end subroutine diffuse
end program heat
