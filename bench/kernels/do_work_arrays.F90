! Loops that hand their values on through work arrays.
include 'harness.inc'

module do_work_arrays_m
  use harness
  implicit none
contains
  subroutine advance(n, density, momentum, energy)
    integer, intent(in) :: n
    real(dp), intent(in) :: density(n), momentum(n)
    real(dp), intent(inout) :: energy(n)
    integer :: i
#ifdef HAND
    real(dp) :: kinetic
    !$omp parallel do private(kinetic)
    do i = 1, n
      kinetic = 0.5_dp*density(i)*momentum(i)**2
      energy(i) = energy(i) - 1e-3_dp*(0.4_dp*(energy(i) - kinetic))
    end do
#else
    real(dp) :: kinetic(n), pressure(n)
    do i = 1, n
      kinetic(i) = 0.5_dp*density(i)*momentum(i)**2
    end do
    do i = 1, n
      pressure(i) = 0.4_dp*(energy(i) - kinetic(i))
    end do
    do i = 1, n
      energy(i) = energy(i) - 1e-3_dp*pressure(i)
    end do
#endif
  end subroutine advance
end module do_work_arrays_m

program do_work_arrays
  use do_work_arrays_m
  implicit none
  real(dp), allocatable :: density(:), momentum(:), energy(:)
  integer :: n, rep

  n = hidden(4000)
  allocate (density(n), momentum(n), energy(n))
  call fill(density)
  call fill(momentum)
  call fill(energy)

  call start_clock()
  do rep = 1, hidden(100000)
    call advance(n, density, momentum, energy)
  end do
  call stop_clock()

  call absorb(energy)
  call report()
end program do_work_arrays
