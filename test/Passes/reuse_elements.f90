! RUN: %hlfir %s | spruce-opt --spruce-raise-loops --canonicalize --spruce-reuse-loads \
! RUN:   --spruce-schedule-nests | FileCheck %s

! The element that one trip stores reaches the next in a scalar.
! CHECK-LABEL: func @_QPrecurrence(
! CHECK: fir.store %{{.*}} to %[[SLOT:[0-9]+]] : !fir.ref<f32>
! CHECK: spruce.nest
! CHECK: fir.load %[[SLOT]] :
! CHECK: %[[NEXT:[0-9]+]] = arith.mulf
! CHECK: fir.store %[[NEXT]] to %[[SLOT]] :
subroutine recurrence(n, j, a)
  real :: a(n, n)
  do i = 2, n
    a(i, j) = a(i - 1, j)*a(i, j - 1)
  end do
end

! The second store may be to the same element, so that must be loaded again.
! CHECK-LABEL: func @_QPmay_meet(
! CHECK: spruce.nest
! CHECK-COUNT-2: fir.store {{.*}}<f32>
! CHECK: fir.load {{.*}}<f32>
subroutine may_meet(n, j, k, a, b)
  real :: a(n, n), b(n)
  do i = 1, n
    a(i, j) = 1
    a(i, k) = 2
    b(i) = a(i, j)
  end do
end

! One loop is left, with no access to the work array and one store to the result.
! CHECK-LABEL: func @_QPfused(
! CHECK: spruce.nest{{.*}}vector
! CHECK-NOT: spruce.nest
! CHECK: fir.load {{.*}}<f32>
! CHECK-NOT: {{fir.load|spruce.nest}}
! CHECK: fir.store {{.*}}<f32>
! CHECK-NOT: {{fir.store .*<f32>|spruce.nest}}
! CHECK: return
subroutine fused(n, a, b)
  real :: a(n), b(n), work(n)
  do i = 1, n
    work(i) = 2*a(i)
    b(i) = 1
  end do
  do i = 0, n - 1
    b(i + 1) = b(i + 1) + work(i + 1)
  end do
end

! In a loop of this many accesses, LLVM would not hoist the scalar.
! RUN: %hlfir %s | spruce-opt --spruce-raise-loops --canonicalize --spruce-schedule-nests \
! RUN:   --spruce-emit-nests --spruce-hoist-descriptors | FileCheck %s --check-prefix=CROWDED
! CROWDED-LABEL: func @_QPcrowded(
! CROWDED: fir.load {{.*}}<f64>
! CROWDED: fir.do_loop
! CROWDED-NOT: fir.load {{.*}}<f64>
subroutine crowded(n, a)
  real :: a(5, 8, n)
  real(8) :: scale
  common /constants/ scale
  do i = 1, n
    do k = 1, 8
      a(1, k, i) = a(1, k, i)*real(scale)
      a(2, k, i) = a(2, k, i) + 2
      a(3, k, i) = a(3, k, i) + 3
      a(4, k, i) = a(4, k, i) + 4
      a(5, k, i) = a(5, k, i) + 5
    end do
  end do
end
