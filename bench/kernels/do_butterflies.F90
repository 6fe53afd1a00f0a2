! Sums and rotated differences of complex columns, as one stage of a Fourier transform makes.
include 'harness.inc'

module do_butterflies_m
  use harness
  implicit none
contains
  subroutine stage(m, n, turn, x, y)
    integer, intent(in) :: m, n
    complex(dp), intent(in) :: turn(n), x(m, n, 2)
    complex(dp), intent(out) :: y(m, 2, n)
    integer :: i, j
    !$omp parallel do
    do j = 1, n
      do i = 1, m
#ifdef HAND
        associate (re => x(i, j, 1)%re - x(i, j, 2)%re, im => x(i, j, 1)%im - x(i, j, 2)%im)
          y(i, 1, j) = x(i, j, 1) + x(i, j, 2)
          y(i, 2, j) = cmplx(turn(j)%re*re - turn(j)%im*im, turn(j)%re*im + turn(j)%im*re, dp)
        end associate
#else
        y(i, 1, j) = x(i, j, 1) + x(i, j, 2)
        y(i, 2, j) = turn(j)*(x(i, j, 1) - x(i, j, 2))
#endif
      end do
    end do
  end subroutine stage
end module do_butterflies_m

program do_butterflies
  use do_butterflies_m
  implicit none
  complex(dp), allocatable :: turn(:), x(:, :, :), y(:, :, :)
  integer :: m, n, rep

  m = hidden(64)
  n = hidden(6)
  allocate (turn(n), x(m, n, 2), y(m, 2, n))
  call fill(turn)
  call fill(x)

  call start_clock()
  do rep = 1, hidden(200000)
    call stage(m, n, turn, x, y)
    x(1, 1, 1) = 0.5_dp*y(1, 1, 1)
  end do
  call stop_clock()

  call absorb(y)
  call report()
end program do_butterflies
