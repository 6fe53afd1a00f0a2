! A vector that takes in one column of a matrix at a time, and is loaded and stored for each.
include 'harness.inc'

module do_column_updates_m
  use harness
  implicit none
contains
  subroutine accumulate(m, n, a, x, y)
    integer, intent(in) :: m, n
    real(dp), intent(in) :: a(m, n), x(n)
    real(dp), intent(inout) :: y(m)
    real(dp) :: weight
    integer :: i, j
#ifdef HAND
    ! N is a multiple of four.
    do j = 1, n, 4
      do i = 1, m
        y(i) = y(i) + a(i, j)*(x(j)/n) + a(i, j + 1)*(x(j + 1)/n) + a(i, j + 2)*(x(j + 2)/n) &
               + a(i, j + 3)*(x(j + 3)/n)
      end do
    end do
#else
    do j = 1, n
      weight = x(j)/n
      do i = 1, m
        y(i) = y(i) + a(i, j)*weight
      end do
    end do
#endif
  end subroutine accumulate
end module do_column_updates_m

program do_column_updates
  use do_column_updates_m
  implicit none
  real(dp), allocatable :: a(:, :), x(:), y(:)
  integer :: m, n, rep

  m = hidden(104)
  n = hidden(40)
  allocate (a(m, n), x(n), y(m))
  call fill(a)
  call fill(x)
  call fill(y)

  call start_clock()
  do rep = 1, hidden(200000)
    call accumulate(m, n, a, x, y)
  end do
  call stop_clock()

  call absorb(y)
  call report()
end program do_column_updates
