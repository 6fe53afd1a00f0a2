! Rows of matrices passed to assumed-size dummies, with INTENT(IN) and INTENT(OUT).
include '../harness.inc'

module noncontiguous_actual_m
  use harness
  implicit none
contains
#ifdef HAND
  subroutine difference(n, stride, x, d)
    integer, intent(in) :: n, stride
    real(dp), intent(in) :: x(stride, *)
    real(dp), intent(out) :: d(stride, *)
    integer :: i
    d(1, 1) = x(1, 1)
    do i = 2, n
      d(1, i) = x(1, i) - 0.5_dp*x(1, i-1)
    end do
  end subroutine difference
#else
  subroutine difference(n, x, d)
    integer, intent(in) :: n
    real(dp), intent(in) :: x(*)
    real(dp), intent(out) :: d(*)
    integer :: i
    d(1) = x(1)
    do i = 2, n
      d(i) = x(i) - 0.5_dp*x(i-1)
    end do
  end subroutine difference
#endif

  subroutine along_rows(rows, n, x, d)
    integer, intent(in) :: rows, n
    real(dp), intent(in) :: x(rows, n)
    real(dp), intent(out) :: d(rows, n)
    integer :: i
    do i = 1, rows
#ifdef HAND
      call difference(n, rows, x(i, 1), d(i, 1))
#else
      call difference(n, x(i, :), d(i, :))
#endif
    end do
  end subroutine along_rows
end module noncontiguous_actual_m

program noncontiguous_actual
  use noncontiguous_actual_m
  implicit none
  real(dp), allocatable :: x(:, :), d(:, :)
  integer :: rows, n
  integer :: rep

  rows = hidden(21)
  n = hidden(100)
  allocate (x(rows, n), d(rows, n))
  call fill(x)

  call start_clock()
  do rep = 1, hidden(50000)
    call along_rows(rows, n, x, d)
    call fill(x(1 + mod(rep, rows), 1 + mod(rep, n)))
    call absorb(d(1 + mod(rep, rows), 7))
  end do
  call stop_clock()

  call absorb(d)
  call report()
end program noncontiguous_actual
