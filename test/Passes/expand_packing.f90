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

! A string of unknown length is copied only if it is selected.
! CHECK-LABEL: func @_QPstrings(
! CHECK: hlfir.eval_in_mem
! CHECK: fir.if
! CHECK-NOT: fir.call
subroutine strings(s, t, m)
  character(*) :: s(:), t(:)
  logical :: m(:)
  s = pack(t, m, vector=s)
end

! CHECK-LABEL: func @_QPleft_to_the_runtime(
! CHECK: fir.call @_FortranAPack
subroutine left_to_the_runtime(a, b, v, m)
  real :: a(:), b(:)
  real, optional :: v(:)
  logical :: m(:)
  a = pack(b, m, vector=v)
end
