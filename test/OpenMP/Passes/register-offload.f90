! The host lists its kernels and device variables for libomptarget.
!
! RUN: %after=spruce-register-offload %s 2>&1 | FileCheck %s
! CHECK: @".offloading.entry.__spruce_kernel__QMmPrun_1"() {{.*}}section = "llvm_offload_entries"
! CHECK: @".offloading.entry._QMmEresident"() {{.*}}section = "llvm_offload_entries"
module m
  integer :: resident(2)
  !$omp declare target enter(resident)
contains
  subroutine run()
    !$omp target
    resident = 1
    !$omp end target
  end subroutine
end module
