! Iterations wait for those that their SINK names, with any steps and schedule.
!
! RUN: spruce -fopenmp -O0 -static -I %inputs %s && env OMP_NUM_THREADS=3 ./a.out | FileCheck %s
! RUN: %offload -O2 -I %inputs %s && env OMP_NUM_THREADS=3 ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module sweeps
  use checks
  implicit none
  integer, parameter :: n = 24
contains
  subroutine cube(a, step)
    integer :: a(-1:, -1:, -1:), step, i, j
    integer(8) :: k
    !$omp do ordered(3) collapse(2) schedule(dynamic)
    do k = 9, 1, -step
      do j = 1, 9
        do i = 9, 1, -2
          !$omp ordered doacross(sink: k + 2, j, i) doacross(sink: k, j - 1, i - 2)
          !$omp ordered doacross(sink: k + 1, j, i)
          a(i, j, k) = mod(a(i, j, k + 2) + 3*a(i - 2, j - 1, k) + i, 1009)
          !$omp ordered doacross(source:)
        end do
      end do
    end do
    !$omp end do nowait
  end subroutine

  subroutine chains()
    integer :: sums(0:n), chain, expected, i, j
    sums = 0
    !$omp parallel do ordered(1) schedule(guided)
    do i = 1, n
      !$omp ordered depend(sink: i - 1)
      sums(i) = sums(i - 1) + i
      if (mod(i, 3) == 0) cycle
      !$omp ordered depend(source)
    end do
    call holds('skipped source', sums(n) == n*(n + 1)/2)

    chain = 0
    !$omp parallel do ordered schedule(static, 1)
    do i = 1, n
      !$omp ordered doacross(sink: omp_cur_iteration - 1)
      chain = mod(3*chain + i, 1009)
      !$omp ordered doacross(source: omp_cur_iteration)
    end do
    !$omp parallel do ordered(2)
    do j = 1, n
      do i = 1, 3
        !$omp ordered doacross(sink: omp_cur_iteration - 1)
        chain = mod(3*chain + i, 1009)
        !$omp ordered doacross(source: omp_cur_iteration)
      end do
    end do
    expected = 0
    do i = 1, 4*n
      expected = mod(3*expected + merge(i, mod(i - 1, 3) + 1, i <= n), 1009)
    end do
    call holds('previous iteration', chain == expected)
  end subroutine
end module

program main
  use sweeps
  implicit none
  integer :: paths(0:12, 0:12), a(-1:11, -1:11, -1:11), b(-1:11, -1:11, -1:11), i, j
  paths = 1
  !$omp target parallel do ordered(2)
  do j = 1, 12
    do i = 1, 12
      !$omp ordered depend(sink: j - 1, i) depend(sink: j, i - 1)
      paths(i, j) = paths(i - 1, j) + paths(i, j - 1)
      !$omp ordered depend(source)
    end do
  end do
  call holds('wavefront', paths(12, 12) == 2704156)
  a = 1; b = 1
  call cube(a, 2)
  !$omp parallel
  call cube(b, 2)
  !$omp end parallel
  call holds('cube', all(a == b) .and. a(9, 1, 9) == 13)
  call chains()
  call finish()
end program
