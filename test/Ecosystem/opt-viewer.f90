! RUN: cp %s shift.f90 && spruce -c -O3 -fsave-optimization-record shift.f90
! RUN: FileCheck %s --check-prefix=RECORD < shift.opt.yaml
! RECORD: Pass: spruce-array
! RECORD-NEXT: Name: Decision
! RECORD-NEXT: DebugLoc: { File: shift.f90, Line: 14
! RECORD: Pass: loop-vectorize
!
! RUN: /usr/bin/python3 %llvm/share/opt-viewer/opt-viewer.py --jobs 1 --demangler cat shift.opt.yaml
! RUN: grep -v '! ' html/shift.f90.html | FileCheck %s --check-prefix=PAGE
! PAGE: name="L14"
! PAGE: spruce-array
subroutine shift(a, b, n)
  real :: a(n), b(n)
  a(2:) = a(:n - 1) + b(2:)
end subroutine shift
