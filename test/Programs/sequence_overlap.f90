! Derived-type components that overlap through EQUIVALENCE, assigned one to the other.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
program sequence_overlap
  implicit none
  type :: trio
    sequence
    integer :: v(3)
  end type trio
  type :: early
    sequence
    type(trio) :: t
    integer :: pad
  end type early
  type :: late
    sequence
    integer :: pad
    type(trio) :: t
  end type late
  type(early) :: first
  type(late) :: second
  integer :: flat(4)
  equivalence (first, second, flat)

  flat = [1, 2, 3, 4]
  second%t = first%t
  if (any(flat /= [1, 1, 2, 3])) error stop 1
  print '(a)', 'ok'
end program sequence_overlap
