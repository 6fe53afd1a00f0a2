! Checks that enter data, update and exit data on a whole object also move its allocatable component.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  use omp_lib
  implicit none
  type :: tank
    integer, allocatable :: level(:)
  end type
  type(tank) :: t
  integer :: seen
  logical :: on_host
  allocate (t%level(5), source=1)
  !$omp target enter data map(to: t)
  t%level(1) = 50
  !$omp target map(from: seen, on_host)
  on_host = omp_is_initial_device()
  seen = t%level(1)
  !$omp end target
  if (seen /= merge(50, 1, on_host)) error stop 1
  !$omp target update to(t)
  !$omp target
  t%level(2) = t%level(1) + 1
  !$omp end target
  !$omp target exit data map(from: t)
  if (any(t%level /= [50, 51, 1, 1, 1])) error stop 2
  print '(a)', 'ok'
end program
