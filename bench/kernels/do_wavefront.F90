! A Gauss-Seidel sweep, in which each point waits for its neighbour and for the column before.
include 'harness.inc'

module do_wavefront_m
  use harness
  implicit none
contains
  subroutine relax(m, n, u)
    integer, intent(in) :: m, n
    real(dp), intent(inout) :: u(0:m + 1, 0:n + 1)
    integer :: i, j
#ifdef HAND
    ! Two columns at once, with the second one point behind. N is even.
    do j = 1, n, 2
      u(1, j) = next(1, j)
      do i = 2, m
        u(i, j) = next(i, j)
        u(i - 1, j + 1) = next(i - 1, j + 1)
      end do
      u(m, j + 1) = next(m, j + 1)
    end do
  contains
    real(dp) function next(i, j)
      integer, intent(in) :: i, j
      next = 0.2_dp*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + u(i + 1, j - 1))
    end function next
#else
    do j = 1, n
      do i = 1, m
        u(i, j) = 0.2_dp*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + u(i + 1, j - 1))
      end do
    end do
#endif
  end subroutine relax
end module do_wavefront_m

program do_wavefront
  use do_wavefront_m
  implicit none
  real(dp), allocatable :: u(:, :)
  integer :: m, n, rep

  m = hidden(300)
  n = hidden(200)
  allocate (u(0:m + 1, 0:n + 1))
  call fill(u)

  call start_clock()
  do rep = 1, hidden(500)
    call relax(m, n, u)
  end do
  call stop_clock()

  call absorb(u)
  call report()
end program do_wavefront
