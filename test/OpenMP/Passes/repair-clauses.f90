! Strings of any length are TOFROM, scalars of any size are copied, and ORDER goes.
!
! RUN: %after=spruce-repair-clauses %s 2>&1 | FileCheck %s --implicit-check-not="order("
! CHECK-DAG: map_clauses(implicit, tofrom) capture(ByRef) {{.*}}name = "short"
! CHECK-DAG: map_clauses(implicit, tofrom) capture(ByRef) {{.*}}name = "long"
! CHECK-DAG: map_clauses(implicit) capture(ByCopy) {{.*}}name = "z"
subroutine defaults(z)
  character(2), save :: short
  character(40), save :: long
  complex(8) :: z
  !$omp target
  if (z == 0) short = long
  !$omp end target
  !$omp do order(concurrent)
  do i = 1, 2
  end do
end subroutine
