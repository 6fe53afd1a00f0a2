! RUN: %hlfir %s | spruce-opt --spruce-check-arithmetic | FileCheck %s
! RUN: %hlfir %s | spruce-opt --spruce-check-arithmetic='division=false recovers=true' | FileCheck %s --check-prefix=NOTE

! CHECK-LABEL: func @_QPquotient
! CHECK: arith.muli {{.*}} : i64
! CHECK: spruce.check {{.*}} "integer overflow"
! CHECK: arith.muli {{.*}} : i32
! CHECK: spruce.check {{.*}} "integer division by zero"
! CHECK: arith.divsi
! NOTE: spruce.check {{.*}} "integer overflow" {note
! NOTE-NOT: division by zero
integer function quotient(i, j)
  quotient = (i*i)/j
end function

! The extent of a section is the compiler's arithmetic.
! CHECK-LABEL: func @_QPclear
! CHECK-NOT: spruce.check
subroutine clear(a, n)
  real :: a(n)
  a(2:n) = 0
end subroutine
