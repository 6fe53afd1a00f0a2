! RUN: %hlfir %s | spruce-opt --spruce-raise-forall | FileCheck %s

! CHECK-LABEL: func @_QPrectangle(
! CHECK-NOT: {{hlfir.forall|fir.allocmem}}
! CHECK: spruce.sweep %{{[0-9a-z_]+}}, %{{[0-9a-z_]+}} attributes {forall} value
subroutine rectangle(a, n, m)
  real :: a(n, m)
  forall (i = 1:n, j = 1:m) a(i, j) = i + j
end

! A section adds a dimension, and is not computed whole for each element.
! CHECK-LABEL: func @_QPcolumns(
! CHECK: spruce.sweep %{{[0-9a-z_]+}}, %{{[0-9a-z_]+}} attributes {forall} value
! CHECK-NOT: hlfir.elemental
subroutine columns(a, b, n, m)
  real :: a(n, m), b(n)
  forall (j = 1:m) a(:, j) = b*j
end

! CHECK-LABEL: func @_QPmasked(
! CHECK: spruce.sweep {{.*}} {forall, fresh} value
! CHECK-COUNT-2: spruce.sweep {{.*}} {forall} mask
subroutine masked(a, b, n)
  real :: a(n), b(n)
  forall (i = 1:n, a(i) > 0)
    a(i) = 0
    b(i) = 1
  end forall
end

! CHECK-LABEL: func @_QPtriangle(
! CHECK-NOT: spruce.sweep
! CHECK-COUNT-2: hlfir.forall lb
subroutine triangle(a, n)
  real :: a(n, n)
  forall (j = 1:n)
    forall (i = 1:j) a(i, j) = 0
  end forall
end
