! RUN: %hlfir %s | spruce-opt --spruce-fold-sections --canonicalize | FileCheck %s

! CHECK-LABEL: func @_QPstrided(
! CHECK: %[[A:.*]]:2 = hlfir.declare %arg0
! CHECK: hlfir.elemental
! CHECK: arith.muli %{{.*}}, %c3
! CHECK: hlfir.designate %[[A]]#0 (%c5{{[_0-9]*}}, %{{[0-9]+}})
subroutine strided(a, b)
  real :: a(9, 30), b(10)
  b = a(5, 2::3) + 1
end

! CHECK-LABEL: func @_QPcomponent(
! CHECK: hlfir.elemental
! CHECK: %[[ELEMENT:.*]] = hlfir.designate {{.*}} -> !fir.ref<!fir.type
! CHECK: hlfir.designate %[[ELEMENT]]{"y"}
subroutine component(a, b)
  type point
    sequence
    real :: x, y
  end type
  type(point) :: a(10)
  real :: b(10)
  b = a%y + 1
end

! Only the descriptor knows the stride of polymorphic elements.
! CHECK-LABEL: func @_QPpolymorphic(
! CHECK: %[[SECTION:.*]] = hlfir.designate %{{.*}}{"x"}
! CHECK: hlfir.elemental
! CHECK: hlfir.designate %[[SECTION]] (
module types
  type base
    real :: x
  end type
end module
subroutine polymorphic(a, b)
  use types
  class(base) :: a(:)
  real :: b(:)
  b = a%x + 1
end
