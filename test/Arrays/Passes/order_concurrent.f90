! RUN: %hlfir %s | spruce-opt --canonicalize --spruce-order-concurrent | FileCheck %s

! The last index is the innermost.
! CHECK-LABEL: func @_QPreordered(
! CHECK: fir.do_concurrent.loop {{.*}} to (%c30, %c20, %c10)
subroutine reordered(a)
  real :: a(10, 20, 30)
  do concurrent(i=1:10, k=1:30, j=1:20)
    a(i, j, k) = 0
  end do
end

! CHECK-LABEL: func @_QPundecided(
! CHECK: fir.do_concurrent.loop {{.*}} to (%c10, %c20)
subroutine undecided(a, b)
  real :: a(10, 20), b(20, 10)
  do concurrent(i=1:10, j=1:20)
    a(i, j) = b(j, i)
  end do
end

! CHECK-LABEL: func @_QPcomponents(
! CHECK: fir.do_concurrent.loop {{.*}} to (%c20, %c10)
subroutine components(a)
  type column
    real :: v(10)
  end type
  type(column) :: a(20)
  do concurrent(i=1:10, j=1:20)
    a(j)%v(i) = 0
  end do
end

! CHECK-LABEL: func @_QPlinearized(
! CHECK: fir.do_concurrent.loop {{.*}} to (%c20, %c10)
subroutine linearized(a, n)
  real :: a(*)
  do concurrent(i=1:10, j=1:20)
    a(i + n*(j - 1)) = 0
  end do
end
