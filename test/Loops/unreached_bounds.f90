! An inner loop's bound must not trap where the outer loop has no trips.
! RUN: spruce -O1 %s && ./a.out | FileCheck %s
! RUN: spruce -O3 %s && ./a.out | FileCheck %s
! CHECK: {{^}}0
! RUN: %hlfir %s | spruce-opt --spruce-raise-loops | FileCheck %s --check-prefix=RAISED
! RAISED-LABEL: func @_QPcount_up(
! RAISED-NOT: arith.remsi
! RAISED: fir.if
! RAISED: arith.remsi
subroutine count_up(a, n, m, k)
  integer :: a(10, 10, 10)
  do l = 1, n
    do j = 1, mod(m, k)
      do i = 1, modulo(m, k)
        a(i, j, l) = a(i, j, l) + 1
      end do
    end do
  end do
end

integer :: a(10, 10, 10) = 0
none = command_argument_count()
call count_up(a, none, 5, none)
print '(i0)', sum(a)
end
