! What ATOMIC, doacross loops and conditional LASTPRIVATE become.
!
! RUN: %after=spruce-lower-atomics %s 2>&1 | FileCheck %s --implicit-check-not=omp.atomic --implicit-check-not=ordered

! CHECK-LABEL: llvm.func @atomics_
subroutine atomics(j, i, x)
  ! CHECK: llvm.atomicrmw add {{.*}} monotonic
  !$omp atomic
  j = j + i - 5
  ! CHECK: llvm.atomicrmw fsub {{.*}} release
  !$omp atomic release
  x = x - 2*i
  ! CHECK: llvm.load {{.*}} atomic acquire
  ! CHECK: llvm.cmpxchg {{.*}} acq_rel acquire
  !$omp atomic compare release fail(acquire)
  if (j == 0) j = i
end subroutine

! CHECK-LABEL: llvm.func @pipeline_
! CHECK: @__spruce_start_progress
! CHECK: omp.wsloop {{.*}}schedule(static = %
! CHECK: @__spruce_await_progress
! CHECK-COUNT-2: @__spruce_post_progress
! CHECK: @__spruce_end_progress
subroutine pipeline(a)
  real :: a(0:99, 0:99)
  !$omp do ordered(2)
  do j = 1, 99
    do i = 1, 99
      !$omp ordered doacross(sink: j - 1, i)
      a(i, j) = a(i, j - 1)
      !$omp ordered doacross(source:)
    end do
  end do
end subroutine

! A SIMD loop has no threads to ask.
! CHECK-LABEL: llvm.func @latest_
! CHECK: omp.simd
! CHECK-NOT: @__spruce_team_maximum
! CHECK: omp.wsloop
! CHECK: @__spruce_team_maximum
subroutine latest(a, k)
  real :: a(99)
  !$omp simd lastprivate(conditional: k)
  do i = 1, 99
    if (a(i) > 0) k = i
  end do
  !$omp do lastprivate(conditional: k)
  do i = 1, 99
    if (a(i) < 0) k = i
  end do
end subroutine
