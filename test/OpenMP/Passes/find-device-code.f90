! A region maps the module variables that its callees use, and no others.
!
! RUN: %after=spruce-find-device-code %s 2>&1 | FileCheck %s --implicit-check-not=__spruce_link__QMmEidle
! CHECK: omp.map.info {{.*}} map_clauses(implicit, tofrom) {{.*}}name = "reached"
! CHECK-NEXT: omp.target
! CHECK: fir.global weak @__spruce_link__QMmEreached
module m
  integer :: reached(2), idle(2)
contains
  subroutine outer()
    !$omp target
    call inner()
    !$omp end target
  end subroutine
  subroutine inner()
    reached = 1
  end subroutine
end module
