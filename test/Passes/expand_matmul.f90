! RUN: %hlfir %s | spruce-opt --spruce-raise-intrinsics -o in.fir
! RUN: spruce-opt --spruce-expand-intrinsics --spruce-lower-reductions in.fir \
! RUN:   | FileCheck %s --check-prefixes=CHECK,OWN --implicit-check-not=spruce.intrinsic
! RUN: spruce-opt --spruce-expand-intrinsics=external-blas --spruce-lower-reductions=reassociate in.fir \
! RUN:   | FileCheck %s --check-prefixes=CHECK,OPTIONS

! CHECK-LABEL: func @_QPsmall(
! CHECK: hlfir.elemental
! CHECK-NOT: fir.call
subroutine small(a, b, c)
  real :: a(3, 3), b(3, 3), c(3, 3)
  c = matmul(a, b)
end

! CHECK-LABEL: func @_QPmatrix_vector(
! CHECK: hlfir.eval_in_mem
! CHECK: spruce.nest{{.*}} step(%c4
! CHECK-NOT: fir.call
subroutine matrix_vector(a, x, y)
  real :: a(:, :), x(:), y(:)
  y = matmul(a, x)
end

! CHECK-LABEL: func @_QPtransposed_matrix_vector(
! CHECK: hlfir.elemental
! OWN-NOT: fir.alloca
! OPTIONS: fir.alloca !fir.array<16xf32>
! CHECK-NOT: {{fir.call|hlfir.apply}}
subroutine transposed_matrix_vector(a, x, y)
  real :: a(:, :), x(:), y(:)
  y = matmul(transpose(a), x)
end

! CHECK-LABEL: func @_QPlarge(
! CHECK-NOT: hlfir.associate
! OWN-NOT: fir.call @__spruce_blas
! OPTIONS: fir.call @__spruce_blas_d
! CHECK: fir.call @__spruce_matmul_d
subroutine large(a, b, c)
  real(8) :: a(:, :), b(:, :), c(:, :)
  c = matmul(a, transpose(b))
end

! CHECK-LABEL: func @_QPintegers(
! CHECK: hlfir.eval_in_mem
! CHECK-NOT: fir.call
subroutine integers(a, b, c)
  integer :: a(:, :), b(:, :), c(:, :)
  c = matmul(a, b)
end
