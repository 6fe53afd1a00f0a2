! Loops that go down the columns of one matrix and along the rows of another.
include 'harness.inc'

module do_transpose_m
  use harness
  implicit none
contains
  subroutine add_transposed(n, a, b)
    integer, intent(in) :: n
    real(dp), intent(in) :: a(n, n)
    real(dp), intent(inout) :: b(n, n)
    integer :: i, j
#ifdef HAND
    integer :: top, left
    !$omp parallel do
    do left = 1, n, 32
      do top = 1, n, 32
        do j = left, min(left + 31, n)
          do i = top, min(top + 31, n)
            b(i, j) = b(i, j) + a(j, i)
          end do
        end do
      end do
    end do
#else
    do j = 1, n
      do i = 1, n
        b(i, j) = b(i, j) + a(j, i)
      end do
    end do
#endif
  end subroutine add_transposed
end module do_transpose_m

program do_transpose
  use do_transpose_m
  implicit none
  real(dp), allocatable :: a(:, :), b(:, :)
  integer :: n, rep

  n = hidden(1536)
  allocate (a(n, n), b(n, n))
  call fill(a)
  call fill(b)

  call start_clock()
  do rep = 1, hidden(16)
    call add_transposed(n, a, b)
  end do
  call stop_clock()

  call absorb(b)
  call report()
end program do_transpose
