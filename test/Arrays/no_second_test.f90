! What the dependence graph has proved, LLVM's vectorizer does not test again.
! RUN: spruce -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=vector.memcheck

! CHECK-LABEL: define {{.*}}@fused_(
! CHECK: store <4 x float>
subroutine fused(p, q, r)
  real, pointer, contiguous :: p(:), q(:), r(:)
  p = q + 1
  r = p*q
end

! CHECK-LABEL: define {{.*}}@columns_(
! CHECK: store <4 x float>
subroutine columns(a, n, j, k)
  real :: a(n, *)
  do i = 1, n
    a(i, j) = a(i, j) + a(i, k)
  end do
end
