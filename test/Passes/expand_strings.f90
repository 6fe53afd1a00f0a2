! RUN: %hlfir %s | spruce-opt --spruce-raise-idioms --spruce-raise-intrinsics --canonicalize \
! RUN:   --spruce-expand-intrinsics --spruce-inline-comparisons --spruce-restore-intrinsics | FileCheck %s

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

! CHECK-LABEL: func @_QPsearches(
! CHECK: fir.call @__spruce_index(
! CHECK: fir.call @__spruce_scan(
! CHECK: fir.call @__spruce_verify(
! CHECK: fir.call @__spruce_len_trim(
subroutine searches(s, t, at)
  character(*) :: s, t
  integer :: at(4)
  at(1) = index(s, t)
  at(2) = scan(s, t, back=.true.)
  at(3) = verify(s, t)
  at(4) = len_trim(s)
end

! CHECK-LABEL: func @_QPnew_strings(
! CHECK: fir.call @__spruce_adjustl(
! CHECK: fir.call @_FortranAReportFatalUserError(
! CHECK: fir.call @__spruce_repeat(
subroutine new_strings(s, t, n)
  character(*) :: s, t
  s = adjustl(s)
  t = repeat(s, n)
end

! CHECK-LABEL: func @_QPwide(
! CHECK: hlfir.char_trim
! CHECK: hlfir.cmpchar
subroutine wide(s, t, less)
  character(*, 4) :: s, t
  logical :: less
  less = trim(s) < t
end
