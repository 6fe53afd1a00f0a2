! A staggered divergence in three dimensions, on assumed-shape arrays with lower bounds of zero.
include '../harness.inc'

module plain_stencil_2d_m
  use harness
  implicit none
contains
  subroutine diverge(u, v, w, p)
    real(dp), intent(in) :: u(0:, :, :), v(:, 0:, :), w(:, :, 0:)
    real(dp), intent(inout) :: p(:, :, :)
#ifdef HAND
    integer :: i, j, k
    do k = 1, size(p, 3)
      do j = 1, size(p, 2)
        do i = 1, size(p, 1)
          p(i, j, k) = 0.9_dp*p(i, j, k) + (u(i, j, k) - u(i-1, j, k)) &
                       + (v(i, j, k) - v(i, j-1, k)) + (w(i, j, k) - w(i, j, k-1))
        end do
      end do
    end do
#else
    integer :: n, m, l
    n = size(p, 1)
    m = size(p, 2)
    l = size(p, 3)
    p = 0.9_dp*p + (u(1:, :, :) - u(:n-1, :, :)) + (v(:, 1:, :) - v(:, :m-1, :)) &
        + (w(:, :, 1:) - w(:, :, :l-1))
#endif
  end subroutine diverge
end module plain_stencil_2d_m

program plain_stencil_2d
  use plain_stencil_2d_m
  implicit none
  real(dp), allocatable :: u(:, :, :), v(:, :, :), w(:, :, :), p(:, :, :)
  integer :: n, m, l
  integer :: rep

  n = hidden(64)
  m = hidden(20)
  l = hidden(12)
  allocate (u(0:n, m, l), v(n, 0:m, l), w(n, m, 0:l), p(n, m, l))
  call fill(u)
  call fill(v)
  call fill(w)
  call fill(p)

  call start_clock()
  do rep = 1, hidden(6800)
    call diverge(u, v, w, p)
    call fill(u(mod(rep, n), 1 + mod(rep, m), 1 + mod(rep, l)))
    call absorb(p(1 + mod(rep, n), 2, 3))
  end do
  call stop_clock()

  call absorb(p)
  call report()
end program plain_stencil_2d
