! Components of a rank-2 derived-type array, among them an array component and complex parts.
include '../harness.inc'

module particle_components_m
  use harness
  implicit none
  type :: cell
    real(dp) :: density, flow(2)
    complex(dp) :: wave
  end type cell
contains
  subroutine drift(n, m, c, dt)
    integer, intent(in) :: n, m
    type(cell), intent(inout) :: c(0:n, m)
    real(dp), intent(in) :: dt
#ifdef HAND
    integer :: i, j
    do j = 1, m
      do i = 0, n
        c(i, j)%wave%re = c(i, j)%wave%re - dt*c(i, j)%density*c(i, j)%wave%im
        c(i, j)%wave%im = c(i, j)%wave%im + dt*c(i, j)%density*c(i, j)%wave%re
        c(i, j)%flow(1) = c(i, j)%flow(2) + c(i, j)%wave%re
      end do
    end do
#else
    c%wave%re = c%wave%re - dt*c%density*c%wave%im
    c%wave%im = c%wave%im + dt*c%density*c%wave%re
    c%flow(1) = c%flow(2) + c%wave%re
#endif
  end subroutine drift
end module particle_components_m

program particle_components
  use particle_components_m
  implicit none
  type(cell), allocatable :: c(:, :)
  integer :: n, m
  integer :: rep

  n = hidden(99)
  m = hidden(70)
  allocate (c(0:n, m))
  call fill(c%density)
  call fill(c%flow(2))
  call fill(c%wave)

  call start_clock()
  do rep = 1, hidden(4900)
    call drift(n, m, c, 1.0e-3_dp)
    call absorb(c(mod(rep, n), 1 + mod(rep, m))%flow(1))
  end do
  call stop_clock()

  call absorb(c%wave)
  call absorb(c%flow(1))
  call report()
end program particle_components
