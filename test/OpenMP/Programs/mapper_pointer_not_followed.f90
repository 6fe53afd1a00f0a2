! Checks that the default mapper copies allocatable components but leaves the target of a pointer component alone.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  type :: view
    integer, allocatable :: own(:)
    integer, pointer :: borrowed(:)
  end type
  type(view), allocatable :: v
  integer, target :: store(4)
  store = 1
  allocate (v)
  allocate (v%own(4), source=2)
  v%borrowed => store
  !$omp target data map(tofrom: v)
  store = 9
  !$omp target
  v%own(3) = 5
  !$omp end target
  !$omp end target data
  if (any(v%own /= [2, 2, 5, 2])) error stop 1
  if (any(store /= 9)) error stop 2
  print '(a)', 'ok'
end program
