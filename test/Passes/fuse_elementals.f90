! RUN: %hlfir %s | spruce-opt --spruce-raise-where --spruce-raise-intrinsics \
! RUN:   --spruce-expand-intrinsics --spruce-fuse-elementals | FileCheck %s

! CHECK-LABEL: func @_QPchain(
! CHECK: hlfir.elemental
! CHECK-NOT: {{hlfir.elemental|hlfir.apply}}
! CHECK: hlfir.assign
subroutine chain(a, b, c)
  real :: a(:), b(:), c(:)
  a = sqrt(b*c + 1) - b
end

! CHECK-LABEL: func @_QPcheap_and_repeated(
! CHECK: hlfir.elemental
! CHECK-NOT: {{hlfir.elemental|hlfir.apply}}
! CHECK: hlfir.assign
subroutine cheap_and_repeated(a, b, c)
  real :: a(:, :), b(:), c(:, :)
  a = spread(b + 1, 2, 9)*c
end

! CHECK-LABEL: func @_QPcostly_and_repeated(
! CHECK: spruce.reason = "its elements are costly
! CHECK: math.exp
! CHECK: hlfir.apply
subroutine costly_and_repeated(a, b, c)
  real :: a(:, :), b(:), c(:, :)
  a = spread(exp(b), 2, 9)*c
end

! CHECK-LABEL: func @_QPimpure_out_of_order(
! CHECK: spruce.reason = "an impure procedure
! CHECK: fir.call @_QPnext
! CHECK: hlfir.apply
subroutine impure_out_of_order(a, b)
  interface
    impure elemental real function next(x)
      real, intent(in) :: x
    end function
  end interface
  real :: a(:), b(:)
  a = cshift(next(b), 1)
end

! CHECK-LABEL: func @_QPoperand_changes(
! CHECK: spruce.reason = "its operands may change
! CHECK: fir.call @_QPanything
! CHECK: hlfir.apply
subroutine operand_changes(a)
  real :: a(9), b(9)
  common b
  a = (b + 1)*anything()
end

! The extents of a mask that is a view are those of its operand.
! CHECK-LABEL: func @_QPshifted_mask(
! CHECK-NOT: hlfir.get_extent
subroutine shifted_mask(a, n)
  real :: a(n)
  where (cshift(a, 1) > 0) a = 0
end
