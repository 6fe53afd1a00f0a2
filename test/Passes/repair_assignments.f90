! RUN: %hlfir %s | spruce-opt --spruce-repair-assignments | FileCheck %s
module types
  type plain
    real :: x(0:3)
  end type
  type owner
    real, allocatable :: x(:)
  end type
end module

! CHECK-LABEL: func @_QPplain_record(
! CHECK: fir.copy
! CHECK-NOT: no_overlap
! CHECK-NOT: hlfir.assign
subroutine plain_record(a, b)
  use types
  type(plain) :: a, b
  a = b
end

! CHECK-LABEL: func @_QPdeep_record(
! CHECK-NOT: fir.copy
! CHECK: hlfir.assign
subroutine deep_record(a, b)
  use types
  type(owner) :: a, b
  a = b
end

! CHECK-LABEL: func @_QPcomponent_bounds(
! CHECK: %[[SHIFT:.*]] = fir.shift
! CHECK: %[[BOX:.*]] = fir.rebox %{{.*}}(%[[SHIFT]])
! CHECK: hlfir.assign %[[BOX]] to {{.*}} realloc
subroutine component_bounds(a, b)
  use types
  real, allocatable :: a(:)
  type(plain) :: b
  a = b%x
end

! CHECK-LABEL: func @_QPoptional_dim(
! CHECK: %[[DIM:.*]] = fir.if
! CHECK: hlfir.cshift {{.*}} dim %[[DIM]]
subroutine optional_dim(a, d)
  real :: a(:, :)
  integer, optional :: d
  a = cshift(a, 1, d)
end
