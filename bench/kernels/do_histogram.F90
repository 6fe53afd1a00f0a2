! Costly values that go into a histogram, which keeps its loop serial.
include 'harness.inc'

module do_histogram_m
  use harness
  implicit none
contains
  subroutine tally(n, x, y, bins)
    integer, intent(in) :: n
    real(dp), intent(in) :: x(n), y(n)
    real(dp), intent(inout) :: bins(0:63)
    integer :: i, bin
#ifdef HAND
    real(dp) :: distance(n), weight(n)
    distance = sqrt(x**2 + y**2)
    weight = exp(-distance)/distance
    do i = 1, n
      bin = int(16*distance(i))
      bins(bin) = bins(bin) + weight(i)
    end do
#else
    real(dp) :: distance
    do i = 1, n
      distance = sqrt(x(i)**2 + y(i)**2)
      bin = int(16*distance)
      bins(bin) = bins(bin) + exp(-distance)/distance
    end do
#endif
  end subroutine tally
end module do_histogram_m

program do_histogram
  use do_histogram_m
  implicit none
  real(dp), allocatable :: x(:), y(:)
  real(dp) :: bins(0:63)
  integer :: n, rep

  n = hidden(2000)
  allocate (x(n), y(n))
  call fill(x)
  call fill(y)
  bins = 0

  call start_clock()
  do rep = 1, hidden(12000)
    call tally(n, x, y, bins)
  end do
  call stop_clock()

  call absorb(bins)
  call report()
end program do_histogram
