! Checks deep copy of a list whose type has an allocatable component of its own type.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  use omp_lib
  implicit none
  type :: link
    integer :: weight
    type(link), allocatable :: rest
  end type
  type(link), allocatable :: head
  integer :: total
  logical :: on_host
  allocate (head)
  allocate (head%rest)
  allocate (head%rest%rest)
  head%weight = 1
  head%rest%weight = 20
  head%rest%rest%weight = 300
  !$omp target map(to: head) map(from: total, on_host)
  on_host = omp_is_initial_device()
  total = head%weight + head%rest%weight + head%rest%rest%weight
  head%rest%rest%weight = 0
  !$omp end target
  if (total /= 321) error stop 1
  if (.not. on_host .and. head%rest%rest%weight /= 300) error stop 2
  print '(a)', 'ok'
end program
