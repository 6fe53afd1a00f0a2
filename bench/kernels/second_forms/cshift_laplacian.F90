! Rank-3 assumed-shape advection: periodic in two dimensions by CSHIFT, closed in the third by
! EOSHIFT.
include '../harness.inc'

module cshift_laplacian_m
  use harness
  implicit none
contains
  subroutine advect(u, v)
    real(dp), intent(in) :: u(:, :, :)
    real(dp), intent(out) :: v(:, :, :)
    real(dp), parameter :: c = 1.0e-3_dp
#ifdef HAND
    integer :: i, j, k, n, south
    n = size(u, 1)
    do k = 1, size(u, 3)
      do j = 1, size(u, 2)
        south = merge(size(u, 2), j - 1, j == 1)
        if (k < size(u, 3)) then
          v(1, j, k) = 0.997_dp*u(1, j, k) + c*(u(n, j, k) + u(1, south, k) + u(1, j, k+1))
          do i = 2, n
            v(i, j, k) = 0.997_dp*u(i, j, k) + c*(u(i-1, j, k) + u(i, south, k) + u(i, j, k+1))
          end do
        else
          v(1, j, k) = 0.997_dp*u(1, j, k) + c*(u(n, j, k) + u(1, south, k) + 1)
          do i = 2, n
            v(i, j, k) = 0.997_dp*u(i, j, k) + c*(u(i-1, j, k) + u(i, south, k) + 1)
          end do
        end if
      end do
    end do
#else
    v = 0.997_dp*u + c*(cshift(u, -1) + cshift(u, -1, dim=2) + eoshift(u, 1, 1.0_dp, dim=3))
#endif
  end subroutine advect
end module cshift_laplacian_m

program cshift_laplacian
  use cshift_laplacian_m
  implicit none
  real(dp), allocatable :: u(:, :, :), v(:, :, :)
  integer :: rep

  allocate (u(hidden(96), hidden(16), hidden(10)))
  allocate (v, mold=u)
  call fill(u)

  call start_clock()
  do rep = 1, hidden(3400)
    call advect(u, v)
    call advect(v, u)
    call absorb(u(1 + mod(rep, 96), 1 + mod(rep, 16), 1 + mod(rep, 10)))
  end do
  call stop_clock()

  call absorb(u)
  call report()
end program cshift_laplacian
