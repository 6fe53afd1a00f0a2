! A TEAMS directive inside a region takes its clauses from the device's variables, as PARALLEL does.
!
! UNSUPPORTED: gpu
! RUN: %offload -O2 %s && ./a.out | FileCheck %s
! CHECK: {{^}}3 5 3{{$}}
program main
  use omp_lib
  implicit none
  integer :: sizes(2), seen(3)
  sizes = [3, 5]
  !$omp target data map(to: sizes)
  sizes = 1
  !$omp target map(from: seen)
  !$omp teams num_teams(sizes(1)) thread_limit(sizes(2))
  !$omp parallel num_threads(1)
  seen(:2) = [omp_get_num_teams(), omp_get_thread_limit()]
  !$omp end parallel
  !$omp end teams
  !$omp end target
  !$omp target parallel num_threads(sizes(1))
  seen(3) = omp_get_num_threads()
  !$omp end target parallel
  !$omp end target data
  print '(i0, 2(1x, i0))', seen
end program
