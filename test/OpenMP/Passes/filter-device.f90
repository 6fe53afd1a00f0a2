! The device keeps kernels, DECLARE TARGET and what they reach, but not their hosts.
!
! RUN: %offload -S -emit-llvm --offload-device-only %s -o - | FileCheck %s --implicit-check-not="define {{.*}}@_QMmP"
! UNSUPPORTED: gpu
! CHECK: define {{.*}}@_QMmPreached(
! CHECK: define {{.*}}@_QMmPdeclared(
! CHECK: define void @__spruce_kernel__QMmPlauncher_1(
module m
contains
  subroutine launcher()
    call beside()
    !$omp target
    call reached()
    !$omp end target
  end subroutine
  subroutine reached()
  end subroutine
  subroutine declared()
    !$omp declare target
  end subroutine
  subroutine beside()
  end subroutine
end module
