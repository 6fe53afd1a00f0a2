! Single-precision MATMUL of a matrix and a transpose, added to an assumed-shape result.
include '../harness.inc'

module matmul_midsize_m
  use harness
  implicit none
contains
  subroutine accumulate(a, b, c)
    real(sp), intent(in) :: a(:, :), b(:, :)
    real(sp), intent(inout) :: c(:, :)
#ifdef HAND
    integer :: j, k
    do j = 1, size(c, 2), 4
      do k = 1, size(a, 2), 4
        call block_4x4(size(a, 1), a(:, k:k+3), b(j:j+3, k:k+3), c(:, j), c(:, j+1), c(:, j+2), &
                       c(:, j+3))
      end do
    end do
#else
    c = c + matmul(a, transpose(b))
#endif
  end subroutine accumulate
#ifdef HAND

  subroutine block_4x4(n, a, b, c1, c2, c3, c4)
    integer, intent(in) :: n
    real(sp), intent(in) :: a(n, 4), b(:, :)
    real(sp), intent(inout) :: c1(n), c2(n), c3(n), c4(n)
    integer :: i
    do i = 1, n
      c1(i) = c1(i) + a(i, 1)*b(1, 1) + a(i, 2)*b(1, 2) + a(i, 3)*b(1, 3) + a(i, 4)*b(1, 4)
      c2(i) = c2(i) + a(i, 1)*b(2, 1) + a(i, 2)*b(2, 2) + a(i, 3)*b(2, 3) + a(i, 4)*b(2, 4)
      c3(i) = c3(i) + a(i, 1)*b(3, 1) + a(i, 2)*b(3, 2) + a(i, 3)*b(3, 3) + a(i, 4)*b(3, 4)
      c4(i) = c4(i) + a(i, 1)*b(4, 1) + a(i, 2)*b(4, 2) + a(i, 3)*b(4, 3) + a(i, 4)*b(4, 4)
    end do
  end subroutine block_4x4
#endif
end module matmul_midsize_m

program matmul_midsize
  use matmul_midsize_m
  implicit none
  real(sp), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: rep

  allocate (a(hidden(304), 4*hidden(25)), b(4*hidden(35), 4*hidden(25)))
  allocate (c(size(a, 1), size(b, 1)), source=0.0_sp)
  call fill(a)
  call fill(b)
  ! Small whole numbers, so that the sums are exact in any order.
  a = aint(4*a) - 3
  b = aint(4*b) - 3

  call start_clock()
  do rep = 1, hidden(430)
    call accumulate(a, b, c)
    a(1 + mod(rep, 304), 1 + mod(rep, 100)) = mod(rep, 3)
    call absorb(c(1 + mod(rep, 304), 1 + mod(rep, 140)))
  end do
  call stop_clock()

  call absorb(c)
  call report()
end program matmul_midsize
