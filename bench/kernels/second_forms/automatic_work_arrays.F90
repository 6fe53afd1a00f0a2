! A hot callee that keeps a rank-2 workspace, sized by an assumed-shape dummy, in an automatic
! array.
include '../harness.inc'

module automatic_work_arrays_m
  use harness
  implicit none
contains
#ifdef HAND
  subroutine smooth_cell(q, flux)
    real(dp), intent(inout) :: q(:, :)
    real(dp), intent(out) :: flux(0:size(q, 1), size(q, 2))
#else
  subroutine smooth_cell(q)
    real(dp), intent(inout) :: q(:, :)
    real(dp) :: flux(0:size(q, 1), size(q, 2))
#endif
    integer :: i, j, n
    n = size(q, 1)
    do j = 1, size(q, 2)
      flux(0, j) = 0
      do i = 1, n - 1
        flux(i, j) = q(i+1, j) - q(i, j)
      end do
      flux(n, j) = 0
    end do
    do j = 1, size(q, 2)
      do i = 1, n
        q(i, j) = q(i, j) + 1.0e-4_dp*(flux(i, j) - flux(i-1, j))
      end do
    end do
  end subroutine smooth_cell

  subroutine smooth_all(q)
    real(dp), intent(inout) :: q(:, :, :)
    integer :: e
#ifdef HAND
    real(dp) :: flux(0:size(q, 1), size(q, 2))
    do e = 1, size(q, 3)
      call smooth_cell(q(:, :, e), flux)
    end do
#else
    do e = 1, size(q, 3)
      call smooth_cell(q(:, :, e))
    end do
#endif
  end subroutine smooth_all
end module automatic_work_arrays_m

program automatic_work_arrays
  use automatic_work_arrays_m
  implicit none
  real(dp), allocatable :: q(:, :, :)
  integer :: rep

  allocate (q(hidden(6), hidden(3), hidden(400)))
  call fill(q)

  call start_clock()
  do rep = 1, hidden(5100)
    call smooth_all(q)
    call absorb(q(1 + mod(rep, 6), 2, 1 + mod(rep, 400)))
  end do
  call stop_clock()

  call absorb(q)
  call report()
end program automatic_work_arrays
