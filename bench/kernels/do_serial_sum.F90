! Sums of products in DO loops, which must keep their order: reflections of a matrix's columns.
include 'harness.inc'

module do_serial_sum_m
  use harness
  implicit none
contains
  subroutine reflect(m, n, a, v)
    integer, intent(in) :: m, n
    real(dp), intent(inout) :: a(m, n)
    real(dp), intent(in) :: v(m)
    real(dp) :: along
    integer :: i, j
    !$omp parallel do private(along)
    do j = 1, n
      along = 0
      do i = 1, m
#ifdef HAND
        ! The parentheses keep the multiplication off the chain of additions.
        along = along + (v(i)*a(i, j))
#else
        along = along + v(i)*a(i, j)
#endif
      end do
      do i = 1, m
        a(i, j) = a(i, j) - 2*along*v(i)
      end do
    end do
  end subroutine reflect
end module do_serial_sum_m

program do_serial_sum
  use do_serial_sum_m
  implicit none
  real(dp), allocatable :: a(:, :), v(:, :)
  integer :: m, n, j, rep

  m = hidden(700)
  n = hidden(40)
  allocate (a(m, n), v(m, 7))
  call fill(a)
  call fill(v)
  do j = 1, 7
    v(:, j) = v(:, j)/norm2(v(:, j))
  end do

  call start_clock()
  do rep = 1, hidden(4000)
    call reflect(m, n, a, v(:, 1 + mod(rep, 7)))
    call absorb(a(1 + mod(rep, m), 3))
  end do
  call stop_clock()

  call absorb(a)
  call report()
end program do_serial_sum
