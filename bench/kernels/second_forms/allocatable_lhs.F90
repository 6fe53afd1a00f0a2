! Rank-2 single-precision allocatable components on the left, one of which is now and then
! reallocated.
include '../harness.inc'

module allocatable_lhs_m
  use harness
  implicit none
  type :: history
    real(sp), allocatable :: jump(:, :), mean(:, :)
  end type history
contains
  subroutine track(x, m, h)
    real(sp), intent(in) :: x(:, :)
    integer, intent(in) :: m
    type(history), intent(inout) :: h
#ifdef HAND
    if (size(h%jump, 1) /= size(x, 1) .or. size(h%jump, 2) /= m - 1) then
      deallocate (h%jump)
      allocate (h%jump(size(x, 1), m - 1))
    end if
    call track_loops(x, h%jump, h%mean)
#else
    h%jump = x(:, 2:m) - x(:, 1:m-1)
    h%mean = h%mean + 0.125_sp*(x - h%mean)
#endif
  end subroutine track
#ifdef HAND

  subroutine track_loops(x, jump, mean)
    real(sp), intent(in) :: x(:, :)
    real(sp), intent(inout), contiguous :: jump(:, :), mean(:, :)
    integer :: i, j
    do j = 1, size(jump, 2)
      do i = 1, size(x, 1)
        jump(i, j) = x(i, j+1) - x(i, j)
      end do
    end do
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        mean(i, j) = mean(i, j) + 0.125_sp*(x(i, j) - mean(i, j))
      end do
    end do
  end subroutine track_loops
#endif
end module allocatable_lhs_m

program allocatable_lhs
  use allocatable_lhs_m
  implicit none
  real(sp), allocatable :: x(:, :)
  type(history) :: h
  integer :: rep

  allocate (x(hidden(128), hidden(20)), h%mean(hidden(128), hidden(20)), h%jump(0, 0))
  call fill(x)
  call fill(h%mean)

  call start_clock()
  do rep = 1, hidden(130000)
    call track(x, 20 - mod(rep/64, 4), h)
    x(1 + mod(rep, 128), 3) = 2 - x(1 + mod(rep, 128), 3)
    call absorb(h%jump(1 + mod(rep, 128), 2))
  end do
  call stop_clock()

  call absorb(h%jump)
  call absorb(h%mean)
  call report()
end program allocatable_lhs
