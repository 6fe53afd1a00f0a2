! A sweep that its author cut into tiles, over grids that overflow the cache.
include 'harness.inc'

module do_tiles_m
  use harness
  implicit none
contains
  subroutine add_slopes(n, width, u, slopes)
    integer, intent(in) :: n, width
    real(dp), intent(in) :: u(0:n + 1, 0:n + 1)
    real(dp), intent(inout) :: slopes(n, n)
    integer :: i, j, top, left
#ifdef HAND
    ! Whole columns are what the processor's prefetcher follows.
    !$omp parallel do
    do j = 1, n
      do i = 1, n
        slopes(i, j) = slopes(i, j) + u(i + 1, j)*u(i, j + 1) - u(i - 1, j)*u(i, j - 1)
      end do
    end do
#else
    do left = 1, n, width
      do top = 1, n, width
        do j = left, min(left + width - 1, n)
          do i = top, min(top + width - 1, n)
            slopes(i, j) = slopes(i, j) + u(i + 1, j)*u(i, j + 1) - u(i - 1, j)*u(i, j - 1)
          end do
        end do
      end do
    end do
#endif
  end subroutine add_slopes
end module do_tiles_m

program do_tiles
  use do_tiles_m
  implicit none
  real(dp), allocatable :: u(:, :), slopes(:, :)
  integer :: n, rep

  n = hidden(2300)
  allocate (u(0:n + 1, 0:n + 1), slopes(n, n))
  call fill(u)
  call fill(slopes)

  call start_clock()
  do rep = 1, hidden(15)
    call add_slopes(n, hidden(48), u, slopes)
  end do
  call stop_clock()

  call absorb(slopes)
  call report()
end program do_tiles
