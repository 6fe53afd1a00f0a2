! The host estimates a loop's iterations, also from mapped data, and calls no function for that.
!
! RUN: %after=spruce-lower-offload %s 2>&1 | FileCheck %s
! CHECK-LABEL: func.func @_QPestimated
! CHECK: hlfir.designate {{.*}}{"n"}
! CHECK: %[[TRIPS:[0-9]+]] = arith.maxsi
! CHECK: fir.call @__spruce_launch_size({{.*}}, %[[TRIPS]])
subroutine estimated(a)
  type :: grid
    integer :: n
  end type
  type(grid), save :: g
  real :: a(:)
  !$omp target teams distribute parallel do
  do i = 1, min(g%n, size(a))
    a(i) = 0
  end do
end subroutine

! CHECK-LABEL: func.func @_QPunknown
! CHECK-NOT: fir.call @_QPlast
! CHECK: fir.call @__spruce_launch_size({{.*}}, %c0_i64{{[_0-9]*}})
subroutine unknown(a)
  real :: a(9)
  !$omp target teams distribute parallel do
  do i = 1, last()
    a(i) = 0
  end do
end subroutine
