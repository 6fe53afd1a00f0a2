! Which procedures have strict arithmetic, and that their plain loops still use vectors.
!
! RUN: spruce -O2 -S -emit-llvm --target=x86_64-linux-gnu %s -o - | FileCheck %s
! RUN: spruce -O2 -S -emit-llvm -fno-vectorize --target=x86_64-linux-gnu %s -o - | not grep 'x float>'
!
! Nothing can look at the flags here.
! RUN: spruce -O2 -S -emit-llvm -DWHOLE_PROGRAM %s -o - | not grep constrained
! RUN: spruce -Ofast -S -emit-llvm %s -o - | not grep constrained

! CHECK-LABEL: define void @classifies_(
! CHECK-NOT: constrained
subroutine classifies(x)
  use ieee_arithmetic, only: ieee_is_nan
  real :: x(100)
  where (.not. ieee_is_nan(x)) x = 1/x
end subroutine classifies

! CHECK-LABEL: define void @masked_(
! CHECK-NOT: x float>
! CHECK: constrained.fdiv.f32
subroutine masked(x)
  use ieee_exceptions
  real :: x(100)
  where (x /= 0) x = 1/x
end subroutine masked

! CHECK-LABEL: define void @unmasked_(
! CHECK: constrained.fdiv.v4f32
subroutine unmasked(x, n)
  use ieee_arithmetic
  real :: x(n)
  x = 1/x
end subroutine unmasked

#ifdef WHOLE_PROGRAM
end
#endif
