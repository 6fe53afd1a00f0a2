! A masked rank-3 FORALL construct in single precision, and a FORALL over sections.
include '../harness.inc'

module forall_update_m
  use harness
  implicit none
contains
  subroutine settle(a, g, floor)
    real(sp), intent(inout) :: a(0:, :, :), g(:, :, :)
    real(sp), intent(in) :: floor(:)
    integer :: i, j, k, n
#ifdef HAND
    real(sp) :: mean
#endif
    n = size(g, 1)
#ifdef HAND
    do k = 1, size(g, 3)
      do j = 1, size(g, 2)
        do i = 1, n
          mean = 0.5_sp*(a(i-1, j, k) + a(i+1, j, k))
          g(i, j, k) = merge(mean, g(i, j, k), a(i, j, k) > floor(k))
        end do
        do i = 1, n
          a(i, j, k) = 0.5_sp*(a(i, j, k) + g(i, j, k))
        end do
      end do
    end do
#else
    forall (i = 1:n, j = 1:size(g, 2), k = 1:size(g, 3), a(i, j, k) > floor(k))
      g(i, j, k) = 0.5_sp*(a(i-1, j, k) + a(i+1, j, k))
    end forall
    forall (k = 1:size(g, 3)) a(1:n, :, k) = 0.5_sp*(a(1:n, :, k) + g(:, :, k))
#endif
  end subroutine settle
end module forall_update_m

program forall_update
  use forall_update_m
  implicit none
  real(sp), allocatable :: a(:, :, :), g(:, :, :), floor(:)
  integer :: rep

  allocate (a(0:hidden(129), hidden(12), hidden(14)), g(hidden(128), hidden(12), hidden(14)))
  allocate (floor(hidden(14)))
  call fill(a)
  call fill(g)
  call fill(floor)

  call start_clock()
  do rep = 1, hidden(9900)
    call settle(a, g, floor)
    call absorb(a(mod(rep, 128), 1 + mod(rep, 12), 1 + mod(rep, 14)))
  end do
  call stop_clock()

  call absorb(a)
  call absorb(g)
  call report()
end program forall_update
