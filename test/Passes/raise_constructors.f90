! RUN: %hlfir %s | spruce-opt --spruce-raise-constructors --canonicalize | FileCheck %s

! CHECK-LABEL: func @_QPscalars(
! CHECK-NOT: fir.allocmem
! CHECK: hlfir.elemental
! CHECK-COUNT-2: arith.select
subroutine scalars(a, x, y, z)
  real :: a(3)
  a = [x, y, z]
end

! CHECK-LABEL: func @_QPpieces(
! CHECK-NOT: {{fir.allocmem|fir.call}}
! CHECK: arith.cmpi sle, {{.*}}spruce.split
! CHECK-NOT: fir.call
subroutine pieces(a, b, x)
  real :: a(:), b(:)
  a = [b(2:), x]
end

! CHECK-LABEL: func @_QPtoo_long(
! CHECK: hlfir.declare {{.*}}".tmp.arrayctor"
subroutine too_long(a, x)
  real :: a(17)
  a = [x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x]
end

! CHECK-LABEL: func @_QPstrings(
! CHECK: hlfir.declare {{.*}}".tmp.arrayctor"
subroutine strings(a, x)
  character(3) :: a(2), x
  a = [x, x]
end
