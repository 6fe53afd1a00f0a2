! Checks mapping one derived-type component, itself holding an allocatable, from each of two objects.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  use omp_lib
  implicit none
  type :: buffer
    integer, allocatable :: v(:)
  end type
  type :: station
    integer :: id
    type(buffer) :: inbox
  end type
  type(station) :: src, dst
  logical :: on_host
  allocate (src%inbox%v(3), source=4)
  allocate (dst%inbox%v(3), source=0)
  !$omp target map(to: src%inbox) map(tofrom: dst%inbox) map(from: on_host)
  on_host = omp_is_initial_device()
  dst%inbox%v(2) = src%inbox%v(2)
  src%inbox%v(2) = -1
  !$omp end target
  if (any(dst%inbox%v /= [0, 4, 0])) error stop 1
  if (.not. on_host .and. src%inbox%v(2) /= 4) error stop 2
  print '(a)', 'ok'
end program
