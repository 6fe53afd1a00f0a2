! Under -fopenmp-simd, device constructs need no runtime and keep nothing private.
!
! RUN: spruce -fopenmp-simd -O0 %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp-simd -O2 %s && ./a.out | FileCheck %s
! CHECK: {{^}}115 10{{$}}
program main
  implicit none
  integer :: a(10), i, s, last
  s = 0
  !$omp target teams distribute parallel do simd num_teams(2) reduction(+: s)
  do i = 1, 10
    a(i) = i
    s = s + i
  end do
  !$omp target simd thread_limit(2) nowait
  do i = 1, 10
    a(i) = a(i) + 5
    if (i == 10) last = a(i) - 5
  end do
  print '(i0, 1x, i0)', s + 4*a(10), last
end program
