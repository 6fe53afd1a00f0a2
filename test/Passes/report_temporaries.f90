! The reasons are tested in ../temporaries.f90.
!
! RUN: %hlfir %s > in.fir
! RUN: spruce-opt --spruce-report-temporaries in.fir 2>&1 > out.fir | FileCheck %s -DKIND=warning
! RUN: spruce-opt in.fir | diff - out.fir
! RUN: not spruce-opt --spruce-report-temporaries=as-errors in.fir 2>&1 | FileCheck %s -DKIND=error
! CHECK: [[KIND]]: array temporary: it holds the values of an array constructor
! CHECK-NOT: array temporary
subroutine two_statements(a, b, x)
  real :: a(2), b(2)
  a = b
  a = [x, x]
end
