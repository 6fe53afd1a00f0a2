! A TEAMS directive inside a region takes its clauses from the device's variables.
!
! UNSUPPORTED: gpu
! RUN: %offload -O2 %s && ./a.out | FileCheck %s
! CHECK: {{^}}3 5{{$}}
program main
  use omp_lib
  implicit none
  integer :: sizes(2), seen(2)
  sizes = [3, 5]
  !$omp target data map(to: sizes)
  sizes = 1
  !$omp target map(from: seen)
  !$omp teams num_teams(sizes(1)) thread_limit(sizes(2))
  !$omp parallel num_threads(1)
  seen = [omp_get_num_teams(), omp_get_thread_limit()]
  !$omp end parallel
  !$omp end teams
  !$omp end target
  !$omp end target data
  print '(i0, 1x, i0)', seen
end program
