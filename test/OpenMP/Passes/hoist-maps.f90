! Maps move around a loop, with an EXIT DATA on each way out, unless a clause forbids.
!
! RUN: %after=spruce-hoist-maps %s 2>&1 | FileCheck %s
! CHECK-LABEL: func.func @_QPcounted
! CHECK: omp.target_enter_data if(
! CHECK: fir.do_loop
! CHECK: omp.target map
! CHECK: omp.target_exit_data if(
subroutine counted(a, n)
  integer :: a(4), n
  do i = 1, n
    !$omp target
    a = a + 1
    !$omp end target
  end do
end subroutine

! CHECK-LABEL: func.func @_QPleaves_early
! CHECK-DAG: omp.target_enter_data
! CHECK-DAG: omp.target_exit_data
! CHECK-DAG: omp.target_exit_data
subroutine leaves_early(a, n)
  integer :: a(4), n
  do i = 1, 9
    !$omp target
    a = a + 1
    !$omp end target
    if (i == n) return
  end do
end subroutine

! CHECK-LABEL: func.func @_QPforbidden
! CHECK-NOT: omp.target_enter_data
subroutine forbidden(a, b, n)
  integer :: a(4), b(4), n
  do i = 1, n
    !$omp target map(always, to: b)
    a = a + b
    !$omp end target
  end do
  !$omp taskwait
  do i = 1, n
    !$omp target nowait
    a = a + 1
    !$omp end target
  end do
end subroutine
