! RUN: spruce --target=riscv64-linux-gnu -S -emit-llvm %s -o - | FileCheck %s --check-prefix=HARD
! RUN: spruce --target=riscv64-linux-gnu -mabi=lp64 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=SOFT

! HARD: define void @f(float %0, float %1)
! SOFT: define void @f(i64 %0)
subroutine f(z) bind(c)
  complex, value :: z
end
