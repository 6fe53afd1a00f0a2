! A function's result that is as large as an argument of constant shape needs no
! block from the pool.
!
! RUN: spruce -O2 -S -emit-llvm %s -o - | FileCheck %s
module slopes
  interface
    pure function slope(x)
      real, intent(in) :: x(:)
      real :: slope(size(x))
    end function
  end interface
end module

! CHECK-LABEL: define {{.*}} @constant_(
! CHECK: alloca [2000 x float]
! CHECK-NOT: __spruce_take
! CHECK: ret void
subroutine constant(u)
  use slopes
  real :: u(2000)
  u = u - u*slope(u)
end subroutine

! CHECK-LABEL: define {{.*}} @unknown_(
! CHECK: call {{.*}} @__spruce_take
subroutine unknown(u, n)
  use slopes
  real :: u(n)
  u = u - u*slope(u)
end subroutine
