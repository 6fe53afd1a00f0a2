#define WEIGHT 2
module solver
  use iso_c_binding, only: c_double
  use kinds
  use omp_lib
  implicit none
  interface
    real(c_double) function c_offset() bind(c)
      import
    end function c_offset

    module subroutine shift(x)
      real(dp), intent(inout) :: x(:)
    end subroutine shift
  end interface
contains
  subroutine add_up(x, total, threads)
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: total
    integer, intent(out) :: threads
    integer :: i
    total = c_offset()
    threads = 0
    !$omp parallel reduction(+:total) reduction(max:threads)
    threads = omp_get_num_threads()
    !$omp do
    do i = 1, size(x)
      total = total + WEIGHT*x(i)
    end do
    !$omp end parallel
  end subroutine add_up
end module solver
