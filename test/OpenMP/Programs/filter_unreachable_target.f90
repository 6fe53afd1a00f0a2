! Checks that host and device agree on the kernels when one target region is dead and another sits in an unused routine.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  logical, parameter :: tracing = .false.
  integer :: a(4)
  a = 1
  if (tracing) then
    !$omp target map(tofrom: a)
    a(1) = -1
    !$omp end target
  end if
  !$omp target map(tofrom: a)
  a(2) = 8
  !$omp end target
  if (any(a /= [1, 8, 1, 1])) error stop 1
  print '(a)', 'ok'
contains
  subroutine never_called()
    !$omp target map(tofrom: a)
    a(3) = -1
    !$omp end target
  end subroutine
end program
