! RUN: %hlfir -ffp-contract=fast %s | spruce-opt --spruce-raise-idioms \
! RUN:   --spruce-expand-intrinsics --canonicalize | FileCheck %s

! Contracted with the product, the subtraction would see another number than the conversion.
! CHECK-LABEL: func @_QPnearest(
! CHECK: arith.mulf {{.*}}contract
! CHECK: arith.fptosi
! CHECK: arith.subf %{{[0-9]+}}, %{{[0-9]+}} : f32
! CHECK-DAG: arith.cmpf oge
! CHECK-DAG: arith.cmpf ole
! CHECK-NOT: fir.call
subroutine nearest(x, y, k)
  k = nint(x*y)
end

! CHECK-LABEL: func @_QPdirected(
! CHECK-NOT: math.
! CHECK: arith.cmpf olt
! CHECK-NOT: math.
! CHECK: arith.cmpf ogt
subroutine directed(x, j, k)
  real(8) :: x
  integer(8) :: k
  j = floor(x)
  k = ceiling(x)
end

! CHECK-LABEL: func @_QPother_kinds(
! CHECK: math.floor
subroutine other_kinds(x, k)
  integer(2) :: k
  k = floor(x, 2)
end
