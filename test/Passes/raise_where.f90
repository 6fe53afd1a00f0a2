! RUN: %hlfir %s | spruce-opt --spruce-raise-where | FileCheck %s

! One array of branch numbers serves all the masks.
! CHECK-LABEL: func @_QPbranches(
! CHECK: fir.allocmem !fir.array<?xi8>
! CHECK: spruce.sweep {{.*}}{fresh} value
! CHECK-COUNT-4: spruce.sweep %{{.*}} mask
! CHECK-NOT: {{spruce.sweep|fir.allocmem|hlfir.where}}
! CHECK: fir.freemem
subroutine branches(a, b)
  real :: a(:), b(:)
  where (a > 1)
    b = 1
  elsewhere (a > 0)
    b = 2
  elsewhere
    b = 3
  end where
end

! The division must not run where the mask is false.
! CHECK-LABEL: func @_QPmasked_operation(
! CHECK-NOT: arith.divsi
! CHECK: spruce.sweep %{{.*}} mask
! CHECK: } value {
! CHECK: arith.divsi
! CHECK: } to {
subroutine masked_operation(a, b)
  integer :: a(:), b(:)
  where (a /= 0) b = b/a
end

! CHECK-LABEL: func @_QPscatter(
! CHECK-NOT: hlfir.region_assign
! CHECK: spruce.sweep
subroutine scatter(a, b, k)
  real :: a(:), b(:)
  integer :: k(:)
  a(k) = b
end

! CHECK-LABEL: func @_QPallocatable_parts(
! CHECK-NOT: spruce.sweep
! CHECK: hlfir.where
subroutine allocatable_parts(m)
  type owner
    real, allocatable :: x(:)
  end type
  type(owner) :: a(4), b(4)
  logical :: m(4)
  where (m) a = b
end
