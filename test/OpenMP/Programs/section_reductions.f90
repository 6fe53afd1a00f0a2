! A reduction on an element or a section leaves the rest of its array alone.
!
! RUN: spruce -fopenmp -O0 %s && env OMP_NUM_THREADS=3 ./a.out
! RUN: spruce -fopenmp -O2 %s && env OMP_NUM_THREADS=3 ./a.out
program main
  use ieee_arithmetic
  implicit none
  integer :: sums(3000), table(0:2, 4), i, j
  integer, allocatable :: held(:)
  real :: peaks(3)

  sums = 0
  !$omp parallel do
  do j = 1, size(sums)
    !$omp simd reduction(+ : sums(j))
    do i = 1, 4
      sums(j) = sums(j) + i
    end do
  end do
  if (any(sums /= 10)) error stop 1

  peaks = ieee_value(0., ieee_negative_inf)
  table = 1
  allocate (held(-2:2), source=0)
  !$omp parallel do reduction(max : peaks(2)) reduction(+ : table(:, 3), held(0:1), sums(1), sums(3))
  do i = 1, 30
    peaks(2) = max(peaks(2), real(i))
    table(mod(i, 3), 3) = table(mod(i, 3), 3) + 1
    held(0:1) = held(0:1) + [1, 2]
    sums(1) = sums(1) + 1
    sums(3) = sums(3) + 2
  end do
  if (peaks(2) /= 30 .or. ieee_is_finite(peaks(1))) error stop 2
  if (any(table(:, 3) /= 11) .or. sum(table) /= 42 .or. any(held /= [0, 0, 30, 60, 0])) error stop 3
  if (any(sums(:3) /= [40, 10, 70])) error stop 4

  !$omp parallel do reduction(+ : held(:))
  do i = 1, 5
    held = held + 1
  end do
  if (sum(held) /= 115) error stop 5

  call assumed_size(sums(5), 2)
  if (any(sums(4:8) /= [10, 10, 19, 19, 10])) error stop 6
contains
  subroutine assumed_size(a, n)
    integer :: a(*), n, k
    !$omp parallel do reduction(+ : a(2:n + 1))
    do k = 1, 9
      a(2:n + 1) = a(2:n + 1) + 1
    end do
  end subroutine
end program
