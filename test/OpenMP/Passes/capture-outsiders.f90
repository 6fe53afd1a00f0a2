! Bounds and lengths are recomputed or passed by value, and a host's variables are mapped.
!
! RUN: %after=spruce-capture-outsiders %s 2>&1 | FileCheck %s
! CHECK-LABEL: func.func @_QPbounds
! CHECK: %[[EXTENT:.*]] = omp.map.info {{.*}}i32) map_clauses(implicit) capture(ByCopy)
! CHECK: omp.target map_entries({{.*}}%[[EXTENT]] ->
! CHECK: fir.shape
subroutine bounds(a, n)
  integer :: n, a(n)
  !$omp target
  a = 1
  !$omp end target
end subroutine

! CHECK-LABEL: func.func @_QPhost
! CHECK: omp.map.info {{.*}}!fir.array<3xi32>) map_clauses(implicit, tofrom)
! CHECK-NOT: omp.map.info {{.*}}!fir.array<5xi32>
! CHECK: omp.target
! CHECK: %[[TUPLE:.*]] = fir.alloca tuple
! CHECK: fir.call @_QFhostPinner(%[[TUPLE]])
subroutine host(used, unused)
  integer :: used(3), unused(5)
  !$omp target
  call inner()
  !$omp end target
contains
  subroutine inner()
    used = 1
  end subroutine
  subroutine other()
    unused = 1
  end subroutine
end subroutine
