! RUN: %hlfir %s | spruce-opt --spruce-assign-concatenations | FileCheck %s

! CHECK-LABEL: func @_QPthree_pieces(
! CHECK-NOT: hlfir.concat
! CHECK-COUNT-3: llvm.intr.memmove
! CHECK: llvm.intr.memset
! CHECK: } else {
! CHECK-COUNT-3: llvm.intr.memmove
! CHECK-NOT: hlfir.assign
subroutine three_pieces(s, t, u)
  character(*) :: s, t, u
  s = t//'/'//u
end

! CHECK-LABEL: func @_QPfirst_overlaps(
! CHECK-NOT: hlfir.concat
! CHECK: llvm.intr.memmove
subroutine first_overlaps(s, t)
  character(*) :: s, t
  s = s(2:3)//t
end

! CHECK-LABEL: func @_QPsecond_overlaps(
! CHECK: hlfir.concat
! CHECK: hlfir.assign
subroutine second_overlaps(s, t)
  character(*) :: s, t
  s = t//s
end

! CHECK-LABEL: func @_QPmay_overlap(
! CHECK: hlfir.concat
! CHECK: hlfir.assign
subroutine may_overlap(s, t)
  character(:), pointer :: s, t
  s = 'x'//t
end
