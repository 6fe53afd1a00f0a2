! The marks are 0 for unused, 1 for read and 3 for written. An explicit map gets none.
!
! RUN: %after=spruce-narrow-maps %s 2>&1 | FileCheck %s
! CHECK-DAG: {name = "named"}
! CHECK-DAG: {name = "input", spruce.movement = 1 : i64}
! CHECK-DAG: {name = "output", spruce.movement = 3 : i64, spruce.overwritten}
! CHECK-DAG: {name = "both", spruce.movement = 3 : i64}
! CHECK-DAG: {name = "x", spruce.movement = [1, 3, 0]}
subroutine marks(named, input, output, both)
  type :: t
    integer, allocatable :: read(:), written(:), idle(:)
  end type
  type(t), save :: x
  integer :: named(4), input(4), output(4), both(4)
  !$omp target map(named)
  output = input + named
  both(1) = 0
  x%written(1) = x%read(1)
  !$omp end target
end subroutine
