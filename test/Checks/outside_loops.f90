! Checks stand before an array statement, and keep nothing from being fused or vectorized.
!
! RUN: spruce -fc1 -emit-hlfir %s -o - | spruce-opt --spruce-raise-where --spruce-insert-checks='bounds pointers' \
! RUN:   | FileCheck %s
! RUN: spruce -c -O3 -fcheck=bounds,pointer -Warray-temporaries -Rpass='spruce-array|loop-vectorize' %s 2>&1 \
! RUN:   | FileCheck %s --check-prefix=REMARKS --implicit-check-not=warning

! CHECK-LABEL: func @_QPstatements
! CHECK: "pointer 'c' is not associated"
! CHECK: "shapes differ in dimension 1: an operand 'c'
! CHECK: hlfir.elemental
! CHECK-NOT: spruce.check
! CHECK: hlfir.yield_element
subroutine statements(a, b, c, d, n)
  real :: a(n), b(n), d(n)
  real, pointer, contiguous :: c(:)
  a = b + c
  ! REMARKS-DAG: outside_loops.f90:[[@LINE-1]]:{{.*}} in one loop nest with 1 more
  d = a*b
end subroutine statements

subroutine loops(a, b, n, m)
  real :: a(n), b(n)
  forall (i=2:m) a(i) = b(i - 1) + b(i + 1)
  ! REMARKS-DAG: outside_loops.f90:[[@LINE-1]]:{{.*}} vectorized loop
  do i = 1, m
    ! REMARKS-DAG: outside_loops.f90:[[@LINE-1]]:{{.*}} vectorized loop
    b(i) = 2*a(i + 3)
  end do
end subroutine loops
