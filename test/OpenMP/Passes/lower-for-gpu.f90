! Each kernel gets a mode: 2 is plain, 1 is SPMD and 0 is generic. Its entry code fits.
!
! RUN: %amd -O2 -c -mmlir -mlir-print-ir-after=spruce-lower-for-gpu %s 2>&1 | FileCheck %s --implicit-check-not=omp.wsloop
! RUN: %amd -O2 -c -mmlir -mlir-print-ir-after=spruce-finish-gpu-code %s 2>&1 | FileCheck %s --check-prefix=FINISH --implicit-check-not=omp.parallel
! CHECK: @__spruce_kernel__QPmodes_1({{.*}}spruce.gpu_mode = 2
! CHECK: @__spruce_kernel__QPmodes_2({{.*}}spruce.gpu_mode = 1
! CHECK: @__spruce_kernel__QPmodes_3({{.*}}spruce.gpu_mode = 0

! FINISH: amdgpu_kernelcc @__spruce_kernel__QPmodes_1(
! FINISH-NOT: __kmpc_target_init
! FINISH: amdgpu_kernelcc @__spruce_kernel__QPmodes_2(
! FINISH: llvm.call @__kmpc_target_init
! FINISH: amdgpu_kernelcc @__spruce_kernel__QPmodes_3(
! FINISH: llvm.call @__kmpc_target_init
! FINISH: @__spruce_{{.*}}_3_shared() {addr_space = 3
subroutine modes(a)
  use omp_lib
  integer :: a(64), k
  !$omp target teams distribute parallel do
  do i = 1, 64
    a(i) = i
  end do
  !$omp target parallel do
  do i = 1, 64
    a(i) = omp_get_thread_num()
  end do
  !$omp target
  a(1) = 0
  !$omp parallel do
  do i = 2, 64
    a(i) = a(1) + k
  end do
  !$omp end target
end subroutine
