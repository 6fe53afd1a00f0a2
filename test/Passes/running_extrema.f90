! RUN: %hlfir %s | spruce-opt --spruce-raise-idioms | FileCheck %s

! CHECK-LABEL: func @_QPrunning(
! CHECK-COUNT-2: fir.call @llvm.maximumnum.f32(
! CHECK: fir.call @llvm.minimumnum.f64(
subroutine running(x, y, n, most, least)
  real :: x(n), most
  real(8) :: y(n), least
  do i = 1, n
    most = max(most, x(i), 1.0)
    least = min(y(i), least)
  end do
end

! CHECK-LABEL: func @_QPleft_alone(
! CHECK-NOT: fir.call
! CHECK: return
subroutine left_alone(x, n, a, b)
  real :: x(n)
  a = max(a, b)
  do i = 1, n
    b = max(a, x(i))
    a = merge(a, x(i), a > x(i))
  end do
end
