! 2x2 velocity gradients from SPREAD, with their symmetric part by TRANSPOSE and its SUM of squares.
include '../harness.inc'

module small_dyads_m
  use harness
  implicit none
contains
  subroutine strain(n, slope, speed, rate)
    integer, intent(in) :: n
    real(dp), intent(in) :: slope(2, 4, n), speed(2, 4, n)
    real(dp), intent(out) :: rate(n)
    integer :: e, a
#ifdef HAND
    real(dp) :: g11, g21, g12, g22
    do e = 1, n
      g11 = 0
      g21 = 0
      g12 = 0
      g22 = 0
      do a = 1, 4
        g11 = g11 + speed(1, a, e)*slope(1, a, e)
        g21 = g21 + speed(2, a, e)*slope(1, a, e)
        g12 = g12 + speed(1, a, e)*slope(2, a, e)
        g22 = g22 + speed(2, a, e)*slope(2, a, e)
      end do
      rate(e) = (g11 + g11)**2 + (g21 + g12)**2 + (g12 + g21)**2 + (g22 + g22)**2
    end do
#else
    real(dp) :: g(2, 2)
    do e = 1, n
      g = 0
      do a = 1, 4
        g = g + spread(speed(:, a, e), 2, 2)*spread(slope(:, a, e), 1, 2)
      end do
      rate(e) = sum((g + transpose(g))**2)
    end do
#endif
  end subroutine strain
end module small_dyads_m

program small_dyads
  use small_dyads_m
  implicit none
  real(dp), allocatable :: slope(:, :, :), speed(:, :, :), rate(:)
  integer :: n
  integer :: rep

  n = hidden(2000)
  allocate (slope(2, 4, n), speed(2, 4, n), rate(n))
  call fill(slope)
  call fill(speed)

  call start_clock()
  do rep = 1, hidden(9600)
    call strain(n, slope, speed, rate)
    call fill(speed(1, 2, 1 + mod(rep, n)))
    call absorb(rate(1 + mod(rep, n)))
  end do
  call stop_clock()

  call absorb(rate)
  call report()
end program small_dyads
