! Seven-point single-precision stencil in three dimensions whose result overwrites its own operand.
include '../harness.inc'

module inplace_stencil_2d_m
  use harness
  implicit none
contains
  subroutine smooth(n, m, l, u)
    integer, intent(in) :: n, m, l
    real(sp), intent(inout) :: u(0:n+1, 0:m+1, 0:l+1)
#ifdef HAND
    real(sp) :: plane(n, m, 0:1)
    integer :: i, j, k, now
    ! A finished plane is held back until its neighbour no longer needs the old values.
    do k = 1, l + 1
      now = iand(k, 1)
      do j = 1, merge(m, 0, k <= l)
        do i = 1, n
          plane(i, j, now) = 0.25_sp*u(i, j, k) + 0.125_sp*(u(i-1, j, k) + u(i+1, j, k) &
            + u(i, j-1, k) + u(i, j+1, k) + u(i, j, k-1) + u(i, j, k+1))
        end do
      end do
      do j = 1, merge(m, 0, k > 1)
        do i = 1, n
          u(i, j, k-1) = plane(i, j, 1 - now)
        end do
      end do
    end do
#else
    u(1:n, 1:m, 1:l) = 0.25_sp*u(1:n, 1:m, 1:l) + 0.125_sp*(u(:n-1, 1:m, 1:l) + u(2:, 1:m, 1:l) &
      + u(1:n, :m-1, 1:l) + u(1:n, 2:, 1:l) + u(1:n, 1:m, :l-1) + u(1:n, 1:m, 2:))
#endif
  end subroutine smooth
end module inplace_stencil_2d_m

program inplace_stencil_2d
  use inplace_stencil_2d_m
  implicit none
  real(sp), allocatable :: u(:, :, :)
  integer :: n, m, l
  integer :: rep

  n = hidden(160)
  m = hidden(60)
  l = hidden(150)
  allocate (u(0:n+1, 0:m+1, 0:l+1))
  call fill(u)

  call start_clock()
  do rep = 1, hidden(100)
    call smooth(n, m, l, u)
    call absorb(u(1 + mod(rep, n), 1 + mod(rep, m), 1 + mod(rep, l)))
  end do
  call stop_clock()

  call absorb(u)
  call report()
end program inplace_stencil_2d
