! Loops along rows stay scalar and are unrolled. LLVM does not unroll for Zen 2
! by itself, so there they get a count, or vectors if they store to a column.
!
! DEFINE: %{ir} = spruce --target=x86_64-linux-gnu -S -emit-llvm %s -o -
! RUN: %{ir} -O3 -march=znver2 | FileCheck %s --check-prefixes=CHECK,VECTORS
! RUN: %{ir} -O3 -march=znver3 | FileCheck %s --check-prefixes=CHECK,SCALARS

! CHECK-LABEL: define {{.*}}@transposed_
! VECTORS: store <{{[0-9]+}} x double>
! SCALARS-NOT: store <
! SCALARS-COUNT-4: store double
subroutine transposed(m, n, a, b)
  real(8) :: a(m, n), b(n, m)
  a = transpose(b)
end subroutine

! CHECK-LABEL: define {{.*}}@copy_row_
! CHECK-NOT: store <
! CHECK-COUNT-4: store double
subroutine copy_row(m, n, a, b)
  real(8) :: a(m, n), b(m, n)
  a(2, :) = b(3, :)
end subroutine
