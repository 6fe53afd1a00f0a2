! Tasks reduce into the variables of a group, a TASKLOOP or a parallel construct.
!
! RUN: spruce -fopenmp -O0 %s && env OMP_NUM_THREADS=3 ./a.out
! RUN: spruce -fopenmp -O2 -c %s -o both.o
! RUN: spruce -fopenmp both.o && env OMP_NUM_THREADS=3 ./a.out && env OMP_NUM_THREADS=1 ./a.out
! RUN: spruce -fopenmp -static both.o && env OMP_NUM_THREADS=3 ./a.out
module tasks
  implicit none
  type :: bag
    integer, allocatable :: items(:)
  end type
  !$omp declare reduction(join : bag : omp_out%items = [omp_out%items, omp_in%items]) &
  !$omp& initializer(omp_priv%items = [integer ::])
  integer :: visits
contains
  ! Each task hands its copies on to its children, and ends before them.
  recursive subroutine descend(depth, total, levels)
    integer, value :: depth
    integer :: total, levels(0:), k
    if (depth > ubound(levels, 1)) return
    do k = 1, 2
      !$omp task in_reduction(+ : total, levels)
      total = total + 1
      levels(depth) = levels(depth) + 1
      call descend(depth + 1, total, levels)
      !$omp end task
    end do
  end subroutine

  subroutine visit()
    !$omp task in_reduction(+ : visits)
    visits = visits + 1
    !$omp end task
  end subroutine
end module

program main
  use tasks
  implicit none
  integer :: i, total, low, bits, levels(8), cells(5)
  integer, allocatable :: counts(:)
  real(8) :: product
  complex :: z
  logical :: any_odd
  type(bag) :: b

  total = 1; low = 99; bits = 0; product = 3; z = 0; any_odd = .false.
  levels = 0; cells = 0; visits = 0; b = bag([100])
  allocate (counts(-1:1), source=0)
  !$omp parallel
  !$omp single
  !$omp taskgroup task_reduction(+ : total, z, counts) task_reduction(min : low) task_reduction(ieor : bits) &
  !$omp& task_reduction(* : product) task_reduction(.or. : any_odd) task_reduction(join : b)
  do i = 1, 9
    !$omp task in_reduction(+ : total, z, counts) in_reduction(min : low) in_reduction(ieor : bits) &
    !$omp& in_reduction(* : product) in_reduction(.or. : any_odd) in_reduction(join : b) firstprivate(i)
    total = total + i; z = z + (0, 1); low = min(low, i + 4); bits = ieor(bits, 2**i)
    product = product * 2; any_odd = any_odd .or. i == 5
    counts(mod(i, 3) - 1) = counts(mod(i, 3) - 1) + i
    b%items = [b%items, i]
    !$omp end task
  end do
  !$omp taskloop in_reduction(+ : total) nogroup
  do i = 1, 50
    total = total + 2
  end do
  !$omp end taskgroup
  if (total /= 146 .or. z /= (0, 9) .or. low /= 5 .or. bits /= 1022 .or. product /= 1536) error stop 1
  if (.not. any_odd .or. any(counts /= [18, 12, 15]) .or. sum(b%items) /= 145) error stop 2

  total = 0
  call with_strides(levels(1:8:2))
  if (total /= 30 .or. any(levels /= [2, 0, 4, 0, 8, 0, 16, 0])) error stop 3

  total = 0
  !$omp taskloop reduction(+ : total, cells(2:3)) grainsize(3)
  do i = 1, 20
    cells(2:3) = cells(2:3) + [1, i]
    !$omp task in_reduction(+ : total)
    total = total + i
    !$omp end task
  end do
  if (total /= 210 .or. any(cells /= [0, 20, 210, 0, 0])) error stop 4
  !$omp end single

  !$omp do reduction(task, + : counts, visits)
  do i = 1, 12
    counts(0) = counts(0) + 1
    !$omp task in_reduction(+ : counts)
    counts(1) = counts(1) + 1
    !$omp end task
    call visit()
  end do
  if (any(counts /= [18, 24, 27]) .or. visits /= 12) error stop 5
  !$omp end parallel

  total = 0
  !$omp parallel reduction(task, + : total) reduction(task, join : b) num_threads(3)
  total = total + 1
  !$omp task in_reduction(+ : total) in_reduction(join : b)
  total = total + 10
  b%items = [b%items, 1000]
  !$omp end task
  !$omp end parallel
  if (total /= 33 .or. sum(b%items) /= 3145) error stop 6

  !$omp parallel
  !$omp sections reduction(task, max : total)
  !$omp task in_reduction(max : total)
  total = max(total, 50)
  !$omp end task
  !$omp section
  total = max(total, 40)
  !$omp end sections
  !$omp end parallel
  if (total /= 50) error stop 7
contains
  subroutine with_strides(part)
    integer :: part(:)
    !$omp taskgroup task_reduction(+ : total, part)
    call descend(0, total, part)
    !$omp end taskgroup
  end subroutine
end program
