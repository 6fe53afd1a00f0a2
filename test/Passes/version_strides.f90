! RUN: %hlfir %s | spruce-opt --convert-hlfir-to-fir --canonicalize --spruce-version-strides \
! RUN:   | FileCheck %s

! The test is of the stride in bytes against the size of an element, once for the nest.
! CHECK-LABEL: func @_QPnest(
! CHECK: %[[DIMS:.*]]:3 = fir.box_dims
! CHECK: fir.coordinate_of
! CHECK: %[[SIZE:.*]] = fir.convert {{.*}} -> index
! CHECK: arith.cmpi eq, %[[DIMS]]#2, %[[SIZE]]
! CHECK: fir.if
! CHECK-COUNT-2: fir.do_loop
! CHECK: fir.array_coor {{.*}} : (!fir.ref<!fir.array<?xf32>>
! CHECK: } else {
! CHECK-COUNT-2: fir.do_loop {{.*}}spruce.cold
! CHECK: fir.array_coor {{.*}} : (!fir.box<
subroutine nest(a, n)
  real :: a(:, :)
  do j = 1, n
    do i = 1, n
      a(i, j) = 0
    end do
  end do
end

! CHECK-LABEL: func @_QPmay_be_absent(
! CHECK: %[[PRESENT:.*]] = fir.is_present
! CHECK: fir.if %[[PRESENT]]
! CHECK: fir.box_dims
! CHECK: spruce.cold
subroutine may_be_absent(a, n)
  real, optional :: a(:)
  do i = 1, n
    a(i) = 0
  end do
end

! CHECK-LABEL: func @_QPnothing_to_gain(
! CHECK-NOT: fir.if
subroutine nothing_to_gain(a, b, n)
  real :: a(:, :), b(n)
  do j = 1, n
    a(1, j) = b(j)
  end do
end
