! The wet cells of a rank-2 single-precision field, gathered by PACK and put back by UNPACK.
include '../harness.inc'

module pack_count_m
  use harness
  implicit none
contains
  subroutine warm_wet_cells(n, m, wet, t, cells, k)
    integer, intent(in) :: n, m
    logical, intent(in) :: wet(n, m)
    real(sp), intent(inout) :: t(n, m), cells(n*m + 1)
    integer, intent(out) :: k
#ifdef HAND
    integer :: i, j
    ! Only cells(1:k) is a result, so every element may be stored without a branch.
    k = 0
    do j = 1, m
      do i = 1, n
        cells(k + 1) = t(i, j)
        k = k + merge(1, 0, wet(i, j))
      end do
    end do
    do i = 1, k
      cells(i) = 2 - cells(i)
    end do
    k = 0
    do j = 1, m
      do i = 1, n
        t(i, j) = merge(cells(k + 1), t(i, j), wet(i, j))
        k = k + merge(1, 0, wet(i, j))
      end do
    end do
#else
    k = count(wet)
    cells(:k) = pack(t, wet)
    cells(:k) = 2 - cells(:k)
    t = unpack(cells(:k), wet, t)
#endif
  end subroutine warm_wet_cells
end module pack_count_m

program pack_count
  use pack_count_m
  implicit none
  real(sp), allocatable :: t(:, :), cells(:)
  logical, allocatable :: wet(:, :)
  integer :: n, m, k
  integer :: rep

  n = hidden(180)
  m = hidden(120)
  allocate (t(n, m), cells(n*m + 1))
  call fill(t)
  call fill(cells)
  wet = t > 0.8_sp

  call start_clock()
  do rep = 1, hidden(1600)
    call warm_wet_cells(n, m, wet, t, cells, k)
    wet(1 + mod(rep, n), 1 + mod(rep, m)) = mod(rep, 3) > 0
    call absorb(cells(1 + mod(rep, k)))
  end do
  call stop_clock()

  call absorb(t)
  call absorb(cells(:k))
  call report()
end program pack_count
