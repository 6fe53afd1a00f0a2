! Checks whole-array assignment, an overlapping shift and array intrinsics inside a target region.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  real, allocatable :: a(:), b(:)
  real :: total
  integer :: i, peak
  a = [(real(i), i = 1, 8)]
  allocate (b(8))
  !$omp target map(tofrom: a, b) map(from: total, peak)
  b = 2*a
  a(2:) = a(:7)
  total = sum(a*b)
  peak = maxloc(b, 1)
  !$omp end target
  if (total /= 338 .or. peak /= 8 .or. a(8) /= 7) error stop 1
  print '(a)', 'ok'
end program
