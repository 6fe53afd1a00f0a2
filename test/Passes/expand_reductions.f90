! RUN: %hlfir %s | spruce-opt --spruce-raise-intrinsics --canonicalize --spruce-expand-intrinsics \
! RUN:   --spruce-restore-intrinsics -o in.fir
! RUN: spruce-opt --spruce-lower-reductions=lanes=false in.fir \
! RUN:   | FileCheck %s --implicit-check-not='fir.alloca !fir.array<16x'
! RUN: spruce-opt --spruce-lower-reductions in.fir \
! RUN:   | FileCheck %s --check-prefixes=CHECK,EXACT --implicit-check-not='fir.alloca !fir.array<16x'
! RUN: spruce-opt --spruce-lower-reductions=reassociate in.fir \
! RUN:   | FileCheck %s --check-prefixes=CHECK,EXACT,ROUNDED

! CHECK-LABEL: func @_QPtotal(
! ROUNDED: fir.alloca !fir.array<16xf32>
! CHECK: arith.addf
! CHECK-NOT: hlfir.sum
subroutine total(a, s)
  real :: a(:)
  s = sum(a)
end

! CHECK-LABEL: func @_QPlargest(
! EXACT: fir.alloca !fir.array<16xf32>
! CHECK: arith.cmpf ogt
! CHECK-NOT: hlfir.maxval
subroutine largest(a, s)
  real :: a(:)
  s = maxval(a)
end

! CHECK-LABEL: func @_QPstops_early(
! CHECK: fir.iterate_while
subroutine stops_early(m, found)
  logical :: m(:), found
  found = any(m)
end

! Rows are summed in memory order, a strip at a time.
! CHECK-LABEL: func @_QProws(
! CHECK: hlfir.eval_in_mem
! CHECK: spruce.nest{{.*}} step(%c1024
subroutine rows(a, s)
  real :: a(:, :), s(:)
  s = sum(a, dim=2)
end

! CHECK-LABEL: func @_QPruntime_calls(
! CHECK-NOT: fir.call
subroutine runtime_calls(a, s, k)
  real :: a(8, 2)
  integer :: k(2)
  s = norm2(a)
  k = findloc(a, s, back=.true.)
end

! CHECK-LABEL: func @_QPstrings(
! CHECK: hlfir.maxval
subroutine strings(a, s)
  character(*) :: a(:), s
  s = maxval(a)
end
