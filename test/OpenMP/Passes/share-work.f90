! Threads share a statement's loop only if it carries no dependence.
!
! RUN: %after=spruce-share-work -O2 %s 2>&1 | FileCheck %s --implicit-check-not=omp.workshare
! CHECK-LABEL: func.func @_QPindependent
! CHECK: omp.wsloop
subroutine independent(a, b)
  integer :: a(1000), b(1000)
  !$omp workshare
  a = 2*b
  !$omp end workshare
end subroutine

! CHECK-LABEL: func.func @_QPcarried
! CHECK-NOT: omp.wsloop
! CHECK: omp.master
! CHECK-NOT: omp.wsloop
! CHECK: omp.barrier
subroutine carried(a)
  integer :: a(1000)
  !$omp workshare
  a(2:) = a(:999)
  !$omp end workshare
end subroutine
