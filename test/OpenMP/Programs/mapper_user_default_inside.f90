! Checks that the implicit mapper of an outer type uses the user's default mapper for an inner type.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module gauges
  implicit none
  type :: gauge
    integer, pointer :: samples(:)
  end type
  !$omp declare mapper(gauge :: g) map(g, g%samples)
  type :: panel
    type(gauge), allocatable :: gauges(:)
  end type
end module
program main
  use omp_lib
  use gauges
  implicit none
  type(panel) :: p
  integer :: i, total
  logical :: on_host
  allocate (p%gauges(2))
  do i = 1, 2
    allocate (p%gauges(i)%samples(3), source=i)
  end do
  !$omp target map(to: p) map(from: total, on_host)
  on_host = omp_is_initial_device()
  total = p%gauges(1)%samples(3) + p%gauges(2)%samples(3)
  p%gauges(2)%samples(3) = 0
  !$omp end target
  if (total /= 3) error stop 1
  if (.not. on_host .and. p%gauges(2)%samples(3) /= 2) error stop 2
  print '(a)', 'ok'
end program
