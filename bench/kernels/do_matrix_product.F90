! A matrix product as textbooks write it, with the sum innermost.
include 'harness.inc'

module do_matrix_product_m
  use harness
  implicit none
contains
  subroutine multiply(a, b, c)
    real(dp), intent(in) :: a(:, :), b(:, :)
    real(dp), intent(out) :: c(:, :)
#ifdef HAND
    c = matmul(a, b)
#else
    real(dp) :: total
    integer :: i, j, k
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        total = 0
        do k = 1, size(a, 2)
          total = total + a(i, k)*b(k, j)
        end do
        c(i, j) = total
      end do
    end do
#endif
  end subroutine multiply
end module do_matrix_product_m

program do_matrix_product
  use do_matrix_product_m
  implicit none
  real(dp), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: n, rep

  n = hidden(210)
  allocate (a(n, n + 9), b(n + 9, n), c(n, n))
  call fill(a)
  call fill(b)

  call start_clock()
  do rep = 1, hidden(100)
    call multiply(a, b, c)
    a(rep, 1) = c(rep, 2)/n
  end do
  call stop_clock()

  call absorb(c)
  call report()
end program do_matrix_product
