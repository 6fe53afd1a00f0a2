! Nested WHERE on rank-2 single-precision sections, with a stored mask and an integer array.
include '../harness.inc'

module where_elsewhere_m
  use harness
  implicit none
contains
  subroutine melt(n, m, land, t, ice, days)
    integer, intent(in) :: n, m
    logical, intent(in) :: land(n, m)
    real(sp), intent(inout) :: t(0:n+1, 0:m+1), ice(n, m)
    integer, intent(inout) :: days(n, m)
#ifdef HAND
    real(sp) :: old
    logical :: warm
    integer :: i, j
    do j = 1, m
      do i = 1, n
        old = t(i, j)
        warm = old > 1
        ice(i, j) = merge(merge(0.5_sp*(ice(i, j) + old), ice(i, j), warm), 0.0_sp, land(i, j))
        days(i, j) = days(i, j) + merge(merge(0, 1, warm), 0, land(i, j))
        t(i, j) = merge(2 - old, old, land(i, j))
      end do
    end do
#else
    where (land)
      where (t(1:n, 1:m) > 1)
        ice = 0.5_sp*(ice + t(1:n, 1:m))
      elsewhere
        days = days + 1
      end where
      t(1:n, 1:m) = 2 - t(1:n, 1:m)
    elsewhere
      ice = 0
    end where
#endif
  end subroutine melt
end module where_elsewhere_m

program where_elsewhere
  use where_elsewhere_m
  implicit none
  real(sp), allocatable :: t(:, :), ice(:, :)
  logical, allocatable :: land(:, :)
  integer, allocatable :: days(:, :)
  integer :: n, m
  integer :: rep

  n = hidden(192)
  m = hidden(90)
  allocate (t(0:n+1, 0:m+1), ice(n, m))
  allocate (days(n, m), source=0)
  call fill(t)
  call fill(ice)
  land = ice > 0.8_sp

  call start_clock()
  do rep = 1, hidden(9200)
    call melt(n, m, land, t, ice, days)
    call absorb(ice(1 + mod(rep, n), 1 + mod(rep, m)))
  end do
  call stop_clock()

  call absorb(t)
  call absorb(ice)
  call absorb(days)
  call report()
end program where_elsewhere
