! At -O3, loops call glibc's vector library, at the target's vector width.
!
! DEFINE: %{ir} = spruce --target=x86_64-linux-gnu -S -emit-llvm -o - %s
! RUN: %{ir} -O3 | FileCheck %s -DF=bN4 -DD=bN2
! RUN: %{ir} -O3 -march=sandybridge | FileCheck %s -DF=cN8 -DD=cN4
! RUN: %{ir} -O3 -march=x86-64-v3 | FileCheck %s -DF=dN8 -DD=dN4
! RUN: %{ir} -O3 -march=znver4 | FileCheck %s -DF=eN16 -DD=eN8
! RUN: %{ir} -O3 -fveclib=none | FileCheck %s --check-prefix=NONE --implicit-check-not=_ZGV
! RUN: %{ir} -O2 | FileCheck %s --check-prefix=NONE --implicit-check-not=_ZGV

! CHECK-LABEL: define void @single_(
! CHECK-DAG: call {{.*}} @_ZGV[[F]]v_expf(
! CHECK-DAG: call {{.*}} @_ZGV[[F]]v_logf(
! CHECK-DAG: call {{.*}} @_ZGV[[F]]vv_powf(
! NONE: call {{.*}} @llvm.exp.
subroutine single(x, y, n)
  real :: x(n), y(n)
  y = exp(x) + log(y)**x
end

! CHECK-LABEL: define void @sine_and_cosine_(
! CHECK-DAG: call {{.*}} @_ZGV[[D]]v_sin(
! CHECK-DAG: call {{.*}} @_ZGV[[D]]v_cos(
! CHECK-DAG: call {{.*}} @_ZGV[[D]]v_erf(
subroutine sine_and_cosine(x, y, n)
  real(8) :: x(n), y(n)
  do i = 1, n
    y(i) = sin(x(i))*cos(x(i)) + erf(y(i))
  end do
end

! CHECK-LABEL: define void @rounding_(
! CHECK-NOT: call
! CHECK: fptosi <
! CHECK-NOT: call
! CHECK: {{^[}]}}
subroutine rounding(x, k, n)
  real :: x(n)
  integer :: k(n)
  k = nint(x) + floor(x) - ceiling(x)
end
