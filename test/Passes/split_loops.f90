! RUN: %hlfir %s | spruce-opt --spruce-raise-intrinsics --spruce-expand-intrinsics \
! RUN:   --spruce-fuse-elementals --spruce-scalarize-assignments --spruce-fuse-elementals \
! RUN:   --spruce-lower-sweeps --spruce-emit-nests --spruce-split-loops --canonicalize | FileCheck %s

! CHECK-LABEL: func @_QPshifts(
! CHECK: fir.iterate_while
! CHECK: fir.do_loop
! CHECK-NOT: {{arith.cmpi|arith.remsi|fir.do_loop}}
! CHECK: fir.store
subroutine shifts(a, b, k)
  real :: a(:), b(:)
  a = cshift(b, k) + cshift(b, -1)
end

! CHECK-LABEL: func @_QPflattened(
! CHECK: fir.iterate_while
! CHECK: fir.do_loop
! CHECK-NOT: arith.divsi
! CHECK: fir.store
subroutine flattened(a, b, n)
  real :: a(:), b(:, :)
  a = reshape(b, [n])
end

! CHECK-LABEL: func @_QPshort(
! CHECK-NOT: fir.iterate_while
! CHECK: fir.do_loop
! CHECK: arith.cmpi
subroutine short(a, b)
  real :: a(3), b(3)
  a = cshift(b, 1)
end
