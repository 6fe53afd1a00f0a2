! Statements over memory-sized rank-2 assumed-shape arrays, joined by two automatic arrays.
include '../harness.inc'

module statement_fusion_m
  use harness
  implicit none
contains
  subroutine equation_of_state(density, momentum, energy, pressure, signal)
    real(dp), intent(in) :: density(:, :), momentum(:, :)
    real(dp), intent(inout) :: energy(:, :)
    real(dp), intent(out) :: pressure(:, :), signal(:, :)
#ifdef HAND
    real(dp) :: speed, internal
    integer :: i, j
    do j = 1, size(density, 2)
      do i = 1, size(density, 1)
        speed = momentum(i, j)/density(i, j)
        internal = energy(i, j) + 3 - 0.5_dp*momentum(i, j)*speed
        pressure(i, j) = 0.4_dp*internal
        signal(i, j) = abs(speed) + pressure(i, j)
        energy(i, j) = energy(i, j) + 1.0e-3_dp*internal
      end do
    end do
#else
    real(dp), dimension(size(density, 1), size(density, 2)) :: speed, internal
    speed = momentum/density
    internal = energy + 3 - 0.5_dp*momentum*speed
    pressure = 0.4_dp*internal
    signal = abs(speed) + pressure
    energy = energy + 1.0e-3_dp*internal
#endif
  end subroutine equation_of_state
end module statement_fusion_m

program statement_fusion
  use statement_fusion_m
  implicit none
  real(dp), allocatable, dimension(:, :) :: density, momentum, energy, pressure, signal
  integer :: rep

  allocate (density(hidden(1000), hidden(800)))
  allocate (momentum, energy, pressure, signal, mold=density)
  call fill(density)
  call fill(momentum)
  call fill(energy)
  call fill(pressure)
  call fill(signal)

  call start_clock()
  do rep = 1, hidden(20)
    call equation_of_state(density, momentum, energy, pressure, signal)
    call absorb(signal(1 + mod(rep, 1000), 1 + mod(rep, 800)))
  end do
  call stop_clock()

  call absorb(energy)
  call absorb(pressure)
  call absorb(signal)
  call report()
end program statement_fusion
