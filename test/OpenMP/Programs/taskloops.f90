! TASKLOOP runs each iteration once, in tasks of the size that its clauses ask for.
!
! RUN: spruce -fopenmp -O0 %s && env OMP_NUM_THREADS=3 ./a.out
! RUN: spruce -fopenmp -O2 %s && env OMP_NUM_THREADS=3 ./a.out
program main
  implicit none
  integer :: marks(-20:20), expected(-20:20), grid(5, 4), places(10), i, j, k, step, last
  integer(8) :: wide, total
  real, allocatable :: scratch(:)

  !$omp parallel
  !$omp single
  do step = -7, 7, 2
    marks = 0
    !$omp taskloop lastprivate(i)
    do i = -sign(20, step), sign(20, step), step
      marks(i) = marks(i) + 1
    end do
    expected = 0
    expected(-sign(20, step):sign(20, step):step) = 1
    if (any(marks /= expected) .or. i /= -sign(20, step) + step * sum(expected)) error stop 1
    !$omp taskloop num_tasks(4)
    do i = step, -step, step
      error stop 2
    end do
  end do

  grid = 0
  scratch = [1, 2]
  !$omp taskloop collapse(2) lastprivate(last) firstprivate(scratch) grainsize(3)
  do j = 4, 1, -1
    do i = 1, 5, 2
      if (sum(scratch) /= 3) error stop 3
      do k = 1, 9
        if (k == 2) exit
        grid(i, j) = grid(i, j) + k
      end do
      last = 10 * i + j
    end do
  end do
  if (any(grid(1:5:2, :) /= 1) .or. sum(grid) /= 12 .or. last /= 51) error stop 4

  k = 0
  !$omp taskloop firstprivate(k) grainsize(strict : 4)
  do i = 1, 10
    k = k + 1
    places(i) = k
  end do
  if (any(places /= [1, 2, 3, 4, 1, 2, 3, 4, 1, 2])) error stop 5
  !$omp taskloop firstprivate(k) num_tasks(3) nogroup if(.false.)
  do i = 1, 10
    k = k + 1
    places(i) = k
  end do
  if (any(places /= [1, 2, 3, 4, 1, 2, 3, 1, 2, 3])) error stop 6
  !$omp end single
  !$omp end parallel

  total = 0
  !$omp parallel masked taskloop reduction(+ : total)
  do wide = 2_8**40, 2_8**40 - 99, -1
    total = total + 2_8**40 - wide
  end do
  if (total /= 4950) error stop 7

  k = 5; step = 3
  !$omp parallel masked taskloop simd linear(k : step) reduction(+ : total) safelen(4) if(simd : .false.)
  do i = 1, 10
    places(i) = k
    k = k + step
    total = total + 1
  end do
  if (any(places /= [(2 + 3 * j, j = 1, 10)]) .or. k /= 35 .or. i /= 11 .or. total /= 4960) error stop 8

  !$omp taskloop simd collapse(2) private(k) shared(grid)
  do j = 1, 4
    do i = 1, 5
      k = i * j
      grid(i, j) = k
    end do
  end do
  if (sum(grid) /= 150 .or. i /= 6 .or. j /= 5 .or. k /= 35) error stop 9
end program
