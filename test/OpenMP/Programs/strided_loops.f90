! A shared loop over assumed-shape arrays has a vector version, and a team may be split between that and the other.
!
! RUN: spruce -fopenmp -O2 -Rpass=loop-vectorize %s 2>&1 | FileCheck %s
! RUN: env OMP_NUM_THREADS=3 ./a.out
! RUN: spruce -fopenmp -O2 -static %s && env OMP_NUM_THREADS=3 ./a.out
module loops
  implicit none
contains
  subroutine add(y, x, extra)
    integer, intent(inout) :: y(0:)
    integer, intent(in) :: x(:)
    integer, intent(in), optional :: extra(:)
    integer :: i
    ! CHECK: vectorized loop
    !$omp parallel do
    do i = 1, size(x)
      y(i - 1) = y(i - 1) + x(i)
    end do
    !$omp parallel do simd schedule(dynamic, 7)
    do i = 1, size(x)
      if (present(extra)) y(i - 1) = y(i - 1) + extra(i)
    end do
  end subroutine

  subroutine add_up(x, total, last)
    integer, intent(in) :: x(:)
    integer, intent(inout) :: total, last
    integer :: i
    !$omp do reduction(+ : total) lastprivate(last) schedule(dynamic, 5)
    do i = 1, size(x)
      total = total + x(i)
      last = x(i)
    end do
  end subroutine
end module

program main
  use loops
  use omp_lib
  implicit none
  integer :: y(200), x(100), twice(2, 100), i, total, last

  x = [(i, i=1, 100)]
  twice = spread(x, 1, 2)
  y = 0
  call add(y(:100), x)
  call add(y(:100), x, twice(1, :))
  call add(y(200:101:-1), x, x)
  if (any(y(:100) /= 3*x) .or. any(y(200:101:-1) /= 2*x)) error stop 1

  total = 0
  !$omp parallel
  if (omp_get_thread_num() == 1) then
    call add_up(twice(2, :), total, last)
  else
    call add_up(x, total, last)
  end if
  !$omp end parallel
  if (total /= 5050 .or. last /= 100) error stop 2
end program
