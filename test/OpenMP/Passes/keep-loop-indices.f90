! The final index is stored ahead of the loop, if anything could read it.
!
! RUN: %after=spruce-keep-loop-indices %s 2>&1 | FileCheck %s

! CHECK-LABEL: func.func @_QPdummy
! CHECK: %[[I:.*]]:2 = hlfir.declare {{.*}}"_QFdummyEi"
! CHECK: fir.store %{{.*}} to %[[I]]#0
! CHECK-NEXT: omp.loop
subroutine dummy(a, i)
  real :: a(10)
  !$omp loop bind(thread)
  do i = 1, 10
    a(i) = 0
  end do
end subroutine

! CHECK-LABEL: func.func @_QPunread
! CHECK-NOT: fir.store
! CHECK: omp.loop_nest
! CHECK: omp.teams
! CHECK-NOT: fir.store
! CHECK: omp.loop_nest
subroutine unread(a)
  real :: a(10)
  !$omp loop bind(thread)
  do i = 1, 10
    a(i) = 0
  end do
  !$omp target teams loop
  do j = 1, 10
    a(j) = 0
  end do
end subroutine
