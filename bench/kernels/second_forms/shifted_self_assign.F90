! Sections of assumed-shape matrices assigned to each other with a shift, one of them integer.
include '../harness.inc'

module shifted_self_assign_m
  use harness
  implicit none
contains
  subroutine scroll(a, trail)
    real(dp), intent(inout) :: a(-1:, :)
    integer, intent(inout) :: trail(:, 0:)
    integer :: n, m, l
#ifdef HAND
    integer :: i, j
#endif
    n = ubound(a, 1)
    m = size(a, 2)
    l = ubound(trail, 2)
#ifdef HAND
    do j = m, 2, -1
      do i = -1, n - 1
        a(i, j) = 0.5_dp*(a(i+1, j) + a(i, j-1))
      end do
    end do
    do j = l, 1, -1
      do i = 1, size(trail, 1)
        trail(i, j) = trail(i, j-1) + 1
      end do
    end do
#else
    a(:n-1, 2:) = 0.5_dp*(a(0:, 2:) + a(:n-1, :m-1))
    trail(:, 1:) = trail(:, :l-1) + 1
#endif
  end subroutine scroll
end module shifted_self_assign_m

program shifted_self_assign
  use shifted_self_assign_m
  implicit none
  real(dp), allocatable :: a(:, :)
  integer, allocatable :: trail(:, :)
  integer :: rep

  allocate (a(-1:hidden(150), hidden(16)))
  allocate (trail(hidden(256), 0:hidden(8)), source=0)
  call fill(a)

  call start_clock()
  do rep = 1, hidden(110000)
    call scroll(a, trail)
    call fill(a(mod(rep, 150), 1))
    trail(1 + mod(rep, 256), 0) = mod(rep, 17)
    call absorb(a(mod(rep, 150), 9))
  end do
  call stop_clock()

  call absorb(a)
  call absorb(trail)
  call report()
end program shifted_self_assign
