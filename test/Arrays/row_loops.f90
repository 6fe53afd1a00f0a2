! A loop along a row is unrolled, with no guess at its stride, unless it has enough work for vectors.
! RUN: spruce -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %s -o - | FileCheck %s

! CHECK-LABEL: define void @light_(
! CHECK-NOT: x double>
! CHECK-COUNT-3: store double
! CHECK-NOT: x double>
subroutine light(n, m, a, x)
  real(8) :: a(n, m), x(m)
  x = 2*a(2, :)
end

! CHECK-LABEL: define void @heavy_(
! CHECK: fdiv {{.*}}x double>
subroutine heavy(n, m, a, x)
  real(8) :: a(n, m), x(m)
  x = sqrt(x)/a(2, :) + 1/x
end
