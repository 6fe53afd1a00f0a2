! RUN: %hlfir %s | spruce-opt --spruce-raise-intrinsics --canonicalize --spruce-expand-intrinsics \
! RUN:   --spruce-restore-intrinsics | FileCheck %s

! CHECK-LABEL: func @_QPtransposed(
! CHECK: hlfir.elemental
! CHECK-NEXT: ^bb0(%[[I:.*]]: index, %[[J:.*]]: index)
! CHECK-NEXT: hlfir.designate %{{.*}} (%[[J]], %[[I]])
subroutine transposed(a, b)
  real :: a(:, :), b(:, :)
  a = transpose(b)
end

! The remainder is taken once, and no index arithmetic claims to be unsigned.
! CHECK-LABEL: func @_QPcircular(
! CHECK: arith.remsi
! CHECK: hlfir.elemental
! CHECK-NOT: {{arith.remsi|nuw}}
! CHECK: spruce.split
! CHECK-NOT: {{arith.remsi|nuw|hlfir.cshift}}
subroutine circular(a, b, k)
  real :: a(:), b(:)
  a = cshift(b, k)
end

! CHECK-LABEL: func @_QPothers(
! CHECK-NOT: {{fir.call|hlfir.eoshift|hlfir.reshape}}
subroutine others(a, b, k)
  real :: a(:, :), b(:)
  integer :: k(:)
  a = eoshift(a, k, 1.0, 2)
  a = reshape(b, [4, 5], order=[2, 1])
  a = spread(b, 1, 4)
  k = transfer(b, k)
end

! CHECK-LABEL: func @_QPleft_to_the_runtime(
! CHECK: hlfir.reshape
! CHECK: fir.call @_FortranASpread
subroutine left_to_the_runtime(a, b, k)
  real :: a(:, :), b(:)
  a = reshape(b, [4, 5], pad=b)
  a = spread(b, k, 4)
end
