! RUN: %hlfir %s | spruce-opt --spruce-expand-strings | FileCheck %s

! CHECK-LABEL: func @_QPview(
! CHECK: fir.call @__spruce_len_trim
! CHECK-NOT: {{fir.allocmem|hlfir.char_trim}}
! CHECK: hlfir.concat
subroutine view(s, t)
  character(*) :: s, t
  s = trim(t)//'x'
end

! The callee may change the variable under its other name.
! CHECK-LABEL: func @_QPcopy(
! CHECK: fir.call @__spruce_len_trim
! CHECK: fir.allocmem
! CHECK: llvm.intr.memcpy
subroutine copy(s)
  character(*) :: s
  call use(trim(s), s)
end

! CHECK-LABEL: func @_QPcompare(
! CHECK: fir.call @__spruce_compare
! CHECK: arith.cmpi slt
subroutine compare(s, t, less)
  character(*) :: s, t
  logical :: less
  less = s < t
end

! CHECK-LABEL: func @_QPone_character(
! CHECK-NOT: {{fir.call|hlfir.cmpchar}}
! CHECK-COUNT-2: arith.extui
subroutine one_character(s, t, less)
  character :: s, t
  logical :: less
  less = s < t
end

! CHECK-LABEL: func @_QPwide(
! CHECK: hlfir.char_trim
! CHECK: hlfir.cmpchar
subroutine wide(s, t, less)
  character(*, 4) :: s, t
  logical :: less
  less = trim(s) < t
end
