! RUN: %hlfir %s | spruce-opt --spruce-raise-intrinsics -o raised.fir
! RUN: FileCheck %s --implicit-check-not=hlfir.associate < raised.fir
! RUN: spruce-opt --spruce-restore-intrinsics raised.fir \
! RUN:   | FileCheck %s --check-prefix=BACK --implicit-check-not=spruce.intrinsic

! CHECK-LABEL: func @_QPoperation(
! CHECK: spruce.intrinsic "maxloc" ["array", "mask"]
! BACK: hlfir.maxloc %{{.*}} mask %
subroutine operation(a, k)
  real :: a(:)
  integer :: k(1)
  k = maxloc(a, mask=a < 1)
end

! The operand is no longer put in memory.
! CHECK-LABEL: func @_QPallocated(
! CHECK: %[[SUM:.*]] = hlfir.elemental
! CHECK: spruce.intrinsic "pack" ["array", "mask"](%[[SUM]],
! CHECK-NOT: fir.call
! BACK: hlfir.associate
! BACK: fir.call @_FortranAPack
! BACK: hlfir.as_expr
! BACK: hlfir.end_associate
subroutine allocated(a, m)
  real :: a(:)
  logical :: m(:)
  a = pack(a + 1, m)
end

! CHECK-LABEL: func @_QPaddresses(
! CHECK: spruce.intrinsic "scan" ["string", "set", "back"]
! BACK: fir.call @_FortranAScan1
subroutine addresses(s, t, k)
  character(*) :: s, t
  k = scan(s, t)
end

! lib/Intrinsics does not define this one.
! CHECK-LABEL: func @_QPunknown(
! CHECK: fir.call @_FortranASpacing
subroutine unknown(x)
  x = spacing(x)
end

! CHECK-LABEL: func @_QPpolymorphic(
! CHECK: fir.call @_FortranASpread
subroutine polymorphic(x, y)
  class(*), allocatable :: x, y(:)
  y = spread(x, 1, 3)
end
