! Where a processor has no fast gather, a loop is not worth vectorizing if its
! vectors must be filled and emptied one element at a time.
!
! RUN: spruce -O3 --target=x86_64-linux-gnu -march=znver4 -S -emit-llvm %s -o - | FileCheck %s

! CHECK-LABEL: define {{.*}} @rotate_(
! CHECK-NOT: vector.body
subroutine rotate(n, r, s)
  real(8) :: r(3, 3, n), s(3, 3, n)
  do i = 1, n
    s(:, :, i) = matmul(r(:, :, i), s(:, :, i))
  end do
end subroutine

! CHECK-LABEL: define {{.*}} @scatter_(
! CHECK-NOT: x double>
subroutine scatter(n, y, x, to)
  real(8) :: y(*), x(n)
  integer :: to(n)
  y(to) = y(to) + 2*x
end subroutine

! CHECK-LABEL: define {{.*}} @gather_(
! CHECK: store <8 x double>
subroutine gather(n, y, x, from)
  real(8) :: y(n), x(*)
  integer :: from(n)
  y = y + 2*x(from)
end subroutine
