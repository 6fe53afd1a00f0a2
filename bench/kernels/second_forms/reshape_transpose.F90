! The axes of a rank-3 array exchanged by RESHAPE with ORDER, and a large matrix added to a
! TRANSPOSE.
include '../harness.inc'

module reshape_transpose_m
  use harness
  implicit none
contains
  subroutine turn(a, b, s, t)
    real(sp), intent(in) :: a(:, :, :), s(:, :)
    real(sp), intent(out) :: b(:, :, :)
    real(sp), intent(inout) :: t(:, :)
#ifdef HAND
    integer :: i, j, k, i0, j0
    do k = 1, size(a, 3)
      do j = 1, size(a, 2)
        do i = 1, size(a, 1)
          b(i, k, j) = a(i, j, k)
        end do
      end do
    end do
    do j0 = 1, size(t, 2), 32
      do i0 = 1, size(t, 1), 32
        do j = j0, min(j0 + 31, size(t, 2))
          do i = i0, min(i0 + 31, size(t, 1))
            t(i, j) = 0.5_sp*(t(i, j) + s(j, i))
          end do
        end do
      end do
    end do
#else
    b = reshape(a, shape(b), order=[1, 3, 2])
    t = 0.5_sp*(t + transpose(s))
#endif
  end subroutine turn
end module reshape_transpose_m

program reshape_transpose
  use reshape_transpose_m
  implicit none
  real(sp), allocatable :: a(:, :, :), b(:, :, :), s(:, :), t(:, :)
  integer :: rep

  allocate (a(hidden(64), hidden(50), hidden(40)), b(hidden(64), hidden(40), hidden(50)))
  allocate (s(hidden(768), hidden(600)), t(hidden(600), hidden(768)))
  call fill(a)
  call fill(s)
  call fill(t)

  call start_clock()
  do rep = 1, hidden(110)
    call turn(a, b, s, t)
    call fill(s(1 + mod(rep, 768), 5))
    call absorb(t(5, 1 + mod(rep, 700)) + b(1 + mod(rep, 64), 2, 3))
  end do
  call stop_clock()

  call absorb(b)
  call absorb(t)
  call report()
end program reshape_transpose
