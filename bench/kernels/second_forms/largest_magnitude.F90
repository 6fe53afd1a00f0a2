! MAXVAL of a difference and MINVAL, over the interiors of rank-3 single-precision arrays.
include '../harness.inc'

module largest_magnitude_m
  use harness
  implicit none
contains
  subroutine survey(n, m, l, new, old, change, least)
    integer, intent(in) :: n, m, l
    real(sp), intent(in) :: new(0:n+1, 0:m+1, l), old(0:n+1, 0:m+1, l)
    real(sp), intent(out) :: change, least
#ifdef HAND
    integer :: i, j, k
    change = 0
    least = huge(least)
    do k = 1, l
      do j = 1, m
        do i = 1, n
          change = max(change, abs(new(i, j, k) - old(i, j, k)))
          least = min(least, new(i, j, k))
        end do
      end do
    end do
#else
    change = maxval(abs(new(1:n, 1:m, :) - old(1:n, 1:m, :)))
    least = minval(new(1:n, 1:m, :))
#endif
  end subroutine survey
end module largest_magnitude_m

program largest_magnitude
  use largest_magnitude_m
  implicit none
  real(sp), allocatable :: new(:, :, :), old(:, :, :)
  real(sp) :: change, least
  integer :: n, m, l
  integer :: rep

  n = hidden(200)
  m = hidden(12)
  l = hidden(8)
  allocate (new(0:n+1, 0:m+1, l), old(0:n+1, 0:m+1, l))
  call fill(new)
  call fill(old)

  call start_clock()
  do rep = 1, hidden(27000)
    new(1 + mod(rep, n), 1 + mod(rep, m), 1 + mod(rep, l)) = -rep/1024.0_sp
    call survey(n, m, l, new, old, change, least)
    call absorb(change - least)
  end do
  call stop_clock()

  call absorb(new)
  call report()
end program largest_magnitude
