! A masked SUM along the last dimension, COUNT along the first and MINVAL along the middle one.
include '../harness.inc'

module reduce_along_dim_m
  use harness
  implicit none
contains
  subroutine profiles(n, m, l, a, column, high, low)
    integer, intent(in) :: n, m, l
    real(dp), intent(in) :: a(n, m, l)
    real(dp), intent(out) :: column(n, m), low(n, l)
    integer, intent(out) :: high(m, l)
#ifdef HAND
    integer :: i, j, k, found
    do j = 1, m
      do i = 1, n
        column(i, j) = 0
      end do
    end do
    do k = 1, l
      do i = 1, n
        low(i, k) = huge(low)
      end do
      do j = 1, m
        found = 0
        do i = 1, n
          column(i, j) = column(i, j) + merge(a(i, j, k), 0.0_dp, a(i, j, k) > 0.75_dp)
          found = found + merge(1, 0, a(i, j, k) > 1.25_dp)
          low(i, k) = min(low(i, k), a(i, j, k))
        end do
        high(j, k) = found
      end do
    end do
#else
    column = sum(a, dim=3, mask=a > 0.75_dp)
    high = count(a > 1.25_dp, dim=1)
    low = minval(a, dim=2)
#endif
  end subroutine profiles
end module reduce_along_dim_m

program reduce_along_dim
  use reduce_along_dim_m
  implicit none
  real(dp), allocatable :: a(:, :, :), column(:, :), low(:, :)
  integer, allocatable :: high(:, :)
  integer :: n, m, l
  integer :: rep

  n = hidden(144)
  m = hidden(50)
  l = hidden(40)
  allocate (a(n, m, l), column(n, m), high(m, l), low(n, l))
  call fill(a)

  call start_clock()
  do rep = 1, hidden(280)
    call profiles(n, m, l, a, column, high, low)
    call fill(a(1 + mod(rep, n), 1 + mod(rep, m), 1 + mod(rep, l)))
    call absorb(column(1 + mod(rep, n), 2))
  end do
  call stop_clock()

  call absorb(column)
  call absorb(high)
  call absorb(low)
  call report()
end program reduce_along_dim
