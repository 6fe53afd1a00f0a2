! Options that change the object.
!
! RUN: spruce -c -ffunction-sections -fvisibility=hidden -fstack-protector-strong -fcf-protection -save-temps %s
! RUN: llvm-readelf -Ssn code_options.o | FileCheck %s --check-prefix=OBJECT
! OBJECT: .text.scale_
! OBJECT-DAG: HIDDEN {{.*}} scale_
! OBJECT-DAG: __stack_chk_fail
! OBJECT: IBT, SHSTK
!
! RUN: spruce -S -O3 -mavx2 -mfma -fopt-info-vec %s -o - 2>&1 | FileCheck %s --check-prefix=VECTOR
! VECTOR-DAG: vectorized loop
! VECTOR-DAG: vfmadd{{.*}}ymm
!
! RUN: spruce -S -emit-llvm -Ofast -fprotect-parens %s -o - | grep arithmetic.fence
! RUN: spruce -S -emit-llvm -Ofast -fno-protect-parens %s -o - | not grep arithmetic.fence
! RUN: spruce -S -emit-llvm -Os %s -o - | grep optsize
!
! RUN: spruce -c -g -fcheck=bounds -ffile-prefix-map=%S=/sources %s
! RUN: llvm-strings code_options.o | FileCheck %s --check-prefix=PATHS --implicit-check-not=test/Driver/code
! PATHS: /sources/code_options.f90
subroutine scale(a, b, n)
  real :: a(n), b(n), few(8)
  a = 2*a*b + b
  few(n) = (a(1) + 1e20) - 1e20
  call consume(few)
end subroutine scale
