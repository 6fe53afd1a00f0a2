! spruce-report-maps says what moves, and spruce-hoist-maps what blocks a hoist.
!
! UNSUPPORTED: gpu
! RUN: %offload -c -Rpass=spruce-offload %s 2>&1 | FileCheck %s
! RUN: %offload -c -Rpass-missed=spruce-offload %s 2>&1 | FileCheck %s --check-prefix=MISSED
! RUN: %offload -c -Rpass=spruce-offload -fno-optimize-transfers %s 2>&1 | FileCheck %s --check-prefix=OFF
! RUN: %offload -c %s 2>&1 | count 0
subroutine once(a, b, c, k)
  integer :: a(8), b(8), c(8), k
  ! CHECK-DAG: [[#@LINE+5]]:{{.*}} remark: 'a' is copied out: the device overwrites it
  ! CHECK-DAG: [[#@LINE+4]]:{{.*}} remark: 'b' is copied in: the device only reads it
  ! CHECK-DAG: [[#@LINE+3]]:{{.*}} remark: 'c' is copied in and out: a clause says so
  ! CHECK-DAG: [[#@LINE+2]]:{{.*}} remark: 'k' travels as a kernel argument
  ! OFF: [[#@LINE+1]]:{{.*}} remark: 'b' is copied in and out: that is OpenMP's default
  !$omp target map(c)
  a = b + c + k
  !$omp end target
end subroutine

subroutine in_a_loop()
  integer, save :: kept(8), watched(8)
  integer :: step
  ! CHECK-DAG: [[#@LINE+1]]:{{.*}} remark: 'kept' is copied in and out once for the regions from here on
  do step = 1, 5
    ! CHECK-DAG: [[#@LINE+2]]:{{.*}} remark: 'kept' does not move: it is kept on the device from line [[#@LINE-1]]
    ! CHECK-DAG: [[#@LINE+1]]:{{.*}} remark: 'watched' is copied in and out: the device may change it
    !$omp target
    kept = kept + 1
    watched = watched + kept
    !$omp end target
    ! MISSED: [[#@LINE+1]]:{{.*}} 'watched' is not kept on the device around the loop with the region at line [[#@LINE-4]]: this statement may read it on the host
    print *, watched(1)
  end do
end subroutine

subroutine around_a_call(a)
  integer :: a(8), step
  do step = 1, 5
    !$omp target
    a = a + 1
    !$omp end target
    ! MISSED: [[#@LINE+1]]:{{.*}} this statement calls a procedure that may use the device
    call unknown()
  end do
end subroutine
