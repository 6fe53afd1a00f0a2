! TASKLOOP becomes tasks in a group, threads share both phases of a SCAN, and libomp keeps the tasks' copies.
!
! RUN: %after=spruce-expand-reductions %s 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not=omp.taskloop --implicit-check-not=omp.scan --implicit-check-not=omp.single

! CHECK-LABEL: func.func @_QPin_tasks
! CHECK: omp.taskgroup {
! CHECK: llvm.call @__kmpc_taskred_init
! CHECK: fir.do_loop
! CHECK: omp.task
! CHECK: llvm.call @__kmpc_task_reduction_get_th_data
! CHECK: fir.do_loop
subroutine in_tasks(total, step)
  integer :: total, step
  !$omp taskloop reduction(+ : total)
  do i = 1, 100, step
    total = total + i
  end do
end subroutine

! CHECK-LABEL: func.func @_QPprefix_sums
! CHECK: fir.do_loop
! CHECK: fir.call @_QPproduce
! CHECK: omp.ordered.region
! CHECK: fir.do_loop
! CHECK-NOT: @_QPproduce
! CHECK: fir.call @_QPconsume
! CHECK: omp.barrier
subroutine prefix_sums(total)
  integer :: total
  !$omp do simd reduction(inscan, + : total)
  do i = 1, 100
    call produce(total, i)
    !$omp scan inclusive(total)
    call consume(total, i)
  end do
end subroutine
