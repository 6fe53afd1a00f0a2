! Declared and task reductions, TASKLOOP and SCAN in a target region, and a region that is part of a task reduction.
!
! RUN: %offload -O0 %s && env OMP_NUM_THREADS=3 KMP_WARNINGS=0 ./a.out
! RUN: %offload -O2 %s && env OMP_NUM_THREADS=3 KMP_WARNINGS=0 ./a.out
module spans
  implicit none
  type :: span
    integer :: low = huge(0), high = -huge(0)
  end type
  !$omp declare reduction(widen : span : omp_out = hull(omp_out, omp_in))
contains
  type(span) function hull(a, b)
    type(span), intent(in) :: a, b
    hull = span(min(a%low, b%low), max(a%high, b%high))
  end function
end module

program main
  use spans
  implicit none
  type(span) :: range
  integer :: i, total, running(20), cells(0:2)
  integer, allocatable :: held(:)

  !$omp target teams distribute parallel do reduction(widen : range) num_teams(2)
  do i = 5, 90
    range = hull(range, span(i, 2 * i))
  end do
  if (range%low /= 5 .or. range%high /= 180) error stop 1

  total = 0
  held = [1, 1, 1]
  !$omp target map(total)
  !$omp parallel masked taskloop reduction(+ : total)
  do i = 20, 1, -1
    total = total + i
  end do
  !$omp parallel do reduction(inscan, + : total)
  do i = 1, 20
    total = total + 1
    !$omp scan inclusive(total)
    running(i) = total
  end do
  !$omp parallel do reduction(+ : held(2))
  do i = 1, 20
    held(2) = held(2) + 1
  end do
  !$omp end target
  if (any(running /= [(210 + i, i = 1, 20)]) .or. any(held /= [1, 21, 1])) error stop 2

  total = 0; cells = 0
  !$omp parallel
  !$omp single
  !$omp taskgroup task_reduction(+ : total, cells, held)
  do i = 1, 6
    !$omp task in_reduction(+ : total)
    total = total + 100
    !$omp end task
    !$omp target in_reduction(+ : total, cells, held) nowait
    total = total + i
    cells(mod(i, 3)) = cells(mod(i, 3)) + i
    held = held + 1
    !$omp end target
  end do
  !$omp target in_reduction(+ : total) map(total)
  total = total + 3000
  !$omp end target
  !$omp end taskgroup
  !$omp end single
  !$omp end parallel
  if (total /= 3621 .or. any(cells /= [9, 5, 7]) .or. any(held /= [7, 27, 7])) error stop 3

  total = 5
  !$omp target parallel reduction(task, + : total) num_threads(3)
  !$omp masked taskloop in_reduction(+ : total)
  do i = 1, 20
    total = total + i
  end do
  !$omp end target parallel
  !$omp target teams distribute parallel do reduction(task, + : total) num_teams(2)
  do i = 1, 20
    !$omp task in_reduction(+ : total)
    total = total + 100
    !$omp end task
  end do
  if (total /= 2215) error stop 4
end program
