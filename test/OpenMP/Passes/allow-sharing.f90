! A procedure that may wait for other threads does not keep NOALIAS.
!
! RUN: spruce -fopenmp -O2 -c -mmlir -mlir-print-ir-after=spruce-allow-sharing %s 2>&1 | FileCheck %s
! CHECK: func.func @alone_({{.*}}llvm.noalias
subroutine alone(a)
  a = 1
end subroutine

! CHECK: func.func @waits_(
! CHECK-NOT: llvm.noalias
subroutine waits(a)
  a = 1
  !$omp barrier
end subroutine

! CHECK: func.func @calls_(
! CHECK-NOT: llvm.noalias
subroutine calls(a)
  call waits(a)
end subroutine
