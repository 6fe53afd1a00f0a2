! The counter that other tests rely on sees allocations of the program and of the runtime.
!
! RUN: %spruce_counting_allocations -O2 %s
! RUN: ./a.out
! RUN: not ./a.out miscount | FileCheck %s
! CHECK: miscounted: 1 allocations, not 0
include 'allocations.inc'

program allocation_counter
  use allocations
  implicit none
  real, allocatable :: a(:)
  class(*), allocatable :: anything
  integer :: n

  n = 1000 + command_argument_count()
  call start_counting()
  call expect_allocations('nothing', 0)
  allocate (a(n))
  if (n > 1000) call expect_allocations('miscounted', 0)
  call expect_allocations('in line', 1)
  allocate (anything, source=n)
  call expect_allocations('in the runtime', 1)
  call random_number(a)
end program allocation_counter
