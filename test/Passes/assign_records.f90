! RUN: %hlfir %s | spruce-opt --spruce-assign-records | FileCheck %s

module types
  type bag
    real, allocatable :: v(:)
  end type
  type tree
    type(tree), allocatable :: kids(:)
  end type
  type anything
    class(*), allocatable :: v
  end type
end

! The right side may be a part of the left, so it is copied first.
! CHECK-LABEL: func @_QPscalar(
! CHECK: fir.call @_QQduplicate_QMtypesTbag(
! CHECK: fir.call @_QQfree_QMtypesTbag(
! CHECK-NOT: hlfir.assign
subroutine scalar(a, b)
  use types
  type(bag) :: a, b
  a = b
end

! CHECK-LABEL: func @_QPreallocated(
! CHECK: fir.call @_QQduplicate_QMtypesTbag(
! CHECK: fir.call @_QQfree_QMtypesTbag(
! CHECK: fir.allocmem {{.*}}".assigned"
! CHECK-NOT: hlfir.assign
subroutine reallocated(a, b)
  use types
  type(bag), allocatable :: a(:)
  type(bag) :: b(:)
  a = b
end

! CHECK-LABEL: func @_QPleft_alone(
! CHECK-COUNT-3: hlfir.assign
subroutine left_alone(t, x, poly, b)
  use types
  type(tree) :: t(2)
  type(anything) :: x(2)
  class(bag), allocatable :: poly
  type(bag) :: b
  t(1) = t(2)
  x(1) = x(2)
  poly = b
end
