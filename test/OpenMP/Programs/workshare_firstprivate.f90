! Checks that a workshare region can read a firstprivate allocatable array in a masked assignment.
!
! RUN: spruce -fopenmp -O0 %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O3 %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  integer, allocatable :: key(:)
  integer :: out(10), i
  key = [(mod(i, 3), i = 1, 10)]
  !$omp parallel workshare num_threads(3) firstprivate(key)
  where (key == 0)
    out = 100
  elsewhere
    out = key
  end where
  !$omp end parallel workshare
  if (any(out /= merge(100, key, key == 0))) error stop 1
  print '(a)', 'ok'
end program
