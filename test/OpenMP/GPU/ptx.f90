! The PTX has each kernel and its barriers, and no host code, heap or Fortran runtime.
!
! REQUIRES: cuda-toolkit
! RUN: %nvidia -O3 -S --offload-device-only %s -o device.ptx
! RUN: FileCheck %s --implicit-check-not=host_only --implicit-check-not=_Fortran --implicit-check-not=malloc < device.ptx

! A procedure's PARALLEL that nothing can observe is a plain loop.
! CHECK-LABEL: .func fill_(
! CHECK-NOT: call
! CHECK: ret;
subroutine fill(a)
  !$omp declare target
  real(8) :: a(100)
  !$omp parallel do
  do i = 1, 100
    a(i) = i
  end do
end subroutine

! A plain loop does not start LLVM's runtime.
! CHECK-LABEL: .entry __spruce_kernel__QPtriad_1(
! CHECK-NOT: call
! CHECK: fma.rn.f64
! CHECK-NOT: call
! CHECK: ret;
subroutine triad(a, b, c)
  real(8) :: a(:), b(:), c(:)
  call host_only()
  !$omp target teams distribute parallel do
  do i = 1, size(a)
    a(i) = b(i) + 3*c(i)
  end do
end subroutine

! CHECK-LABEL: .entry __spruce_kernel__QPtotal_1(
! CHECK: st.shared
! CHECK: bar.sync
! CHECK: {{atom|red}}{{.*}}.add.f64
subroutine total(a, s)
  real(8) :: a(100), s
  !$omp target teams distribute parallel do reduction(+: s)
  do i = 1, 100
    s = s + a(i)
  end do
end subroutine

! CHECK-LABEL: .entry __spruce_kernel__QParrays_1(
! CHECK: sqrt.rn.f64
subroutine arrays(a, m)
  real(8) :: a(8), m(8, 8)
  !$omp target
  a = cshift(a, 3) + matmul(m, a) + sqrt(sum(m)) + maxloc(a, 1)
  !$omp end target
end subroutine

! Private arrays lie on the stack, and sums of any shape need no lock.
! CHECK-LABEL: .entry __spruce_kernel__QPmoments_1(
! CHECK-NOT: {{call|atom.*exch}}
! CHECK: {{atom|red}}{{.*}}.add.f64
! CHECK-NOT: {{call|atom.*exch}}
! CHECK: ret;
subroutine moments(a, sums, z)
  real(8) :: a(100), t(3), sums(3)
  complex(8) :: z
  !$omp target teams distribute parallel do private(t) reduction(+: sums, z)
  do i = 1, 100
    t = [1d0, a(i), a(i)**2]
    sums = sums + t
    z = z + t(mod(i, 3) + 1)
  end do
end subroutine

subroutine host_only()
  print *, 'on the host'
end subroutine
