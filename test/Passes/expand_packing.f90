! RUN: %hlfir %s | spruce-opt --spruce-raise-intrinsics --canonicalize --spruce-expand-intrinsics \
! RUN:   --spruce-restore-intrinsics | FileCheck %s

! One loop counts, and one stores with no branch. The mask is not put in memory.
! CHECK-LABEL: func @_QPpacked(
! CHECK-NOT: hlfir.associate
! CHECK: spruce.nest
! CHECK: hlfir.eval_in_mem
! CHECK: fir.iterate_while
! CHECK-NOT: {{fir.if|fir.call}}
subroutine packed(a, b)
  real :: a(:), b(:)
  a = pack(b, b > 0)
end

! CHECK-LABEL: func @_QPunpacked(
! CHECK: hlfir.eval_in_mem
! CHECK-NOT: fir.call
subroutine unpacked(a, b, m)
  real :: a(:, :), b(:)
  logical :: m(:, :)
  a = unpack(b, m, 0.0)
end

! CHECK-LABEL: func @_QPleft_to_the_runtime(
! CHECK-COUNT-2: fir.call @_FortranAPack
subroutine left_to_the_runtime(a, b, s, m)
  real :: a(:), b(:)
  character(*) :: s(:)
  logical :: m(:)
  a = pack(b, m, vector=a)
  s = pack(s, m)
end
