! Checks that an implicitly mapped object carries its plain scalar component as well as its allocatable one.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  type :: track
    integer :: gain
    integer, allocatable :: v(:)
  end type
  type(track) :: t
  t%gain = 12345
  allocate (t%v(2), source=2)
  !$omp target
  t%v(1) = t%gain
  !$omp end target
  if (any(t%v /= [12345, 2])) error stop 1
  print '(a)', 'ok'
end program
