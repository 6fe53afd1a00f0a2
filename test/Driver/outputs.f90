! Each kind of output, with its default name and with -o.
!
! RUN: spruce %s && ./a.out | FileCheck %s --check-prefix=RUNS
! RUN: spruce -c %s && spruce outputs.o -o linked && ./linked | FileCheck %s --check-prefix=RUNS
! RUN: spruce -c %s -o named.o && llvm-nm named.o | FileCheck %s --check-prefix=SYMBOLS
! RUN: spruce -S %s && clang -c outputs.s -o assembled.o && spruce assembled.o -o assembled
! RUN: ./assembled | FileCheck %s --check-prefix=RUNS
! RUN: spruce -S -emit-llvm %s && FileCheck %s --check-prefix=LLVM < outputs.ll
! RUN: spruce -c -emit-llvm %s && llvm-dis outputs.bc -o - | FileCheck %s --check-prefix=LLVM
! RUN: spruce -fsyntax-only %s -o nothing && not test -e nothing
! RUN: spruce -fc1 -emit-hlfir %s -o - | FileCheck %s --check-prefix=HLFIR
! RUN: spruce -fc1 -O2 -Warray-temporaries -emit-llvm %s -o - | FileCheck %s --check-prefix=LLVM
! RUNS: answer 42
! SYMBOLS: T answer_
! LLVM: define {{.*}}i32 @answer_(
! HLFIR: hlfir.assign
!
! RUN: spruce -g -c %s -o debug.o && llvm-dwarfdump debug.o | FileCheck %s --check-prefix=DEBUG
! RUN: spruce -g -O2 -c %s -o debug.o && llvm-dwarfdump debug.o | FileCheck %s --check-prefix=DEBUG
! RUN: llvm-dwarfdump named.o | not grep DW_TAG
! DEBUG: DW_AT_name ("{{.*}}outputs.f90")
! DEBUG: DW_AT_name ("answer")
! DEBUG: DW_AT_name ("half")
!
! RUN: spruce -O0 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=PLAIN
! RUN: spruce -O1 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FOLDED
! RUN: spruce -O3 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FOLDED
! PLAIN: mul {{.*}}i32
! FOLDED: ret i32 42
integer function answer()
  integer :: half
  half = 21
  answer = 2*half
end function answer

program outputs
  integer, external :: answer
  print '(a, i0)', 'answer ', answer()
end program outputs
