! -ffast-math keeps parentheses, and loops that have them still use vectors.
!
! RUN: spruce -O1 -ffast-math %s && ./a.out
! RUN: spruce -O3 -funsafe-math-optimizations %s && ./a.out
! RUN: spruce -O2 -ffast-math -S -emit-llvm --target=x86_64-linux-gnu %s -o - | FileCheck %s
! RUN: spruce -O2 -S -emit-llvm %s -o - | not grep arithmetic.fence
! RUN: spruce -Ofast -S -emit-llvm %s -o - | not grep arithmetic.fence

! CHECK-LABEL: define void @round_all_(
! CHECK: @llvm.arithmetic.fence.v2f64
! CHECK-LABEL: define void @_QQmain(
subroutine round_all(x, n, big)
  real(8) :: x(n), big
  x = (x + big) - big
end subroutine round_all

program parentheses
  implicit none
  real(8), volatile :: input = 2.75d0, shift = 2d0**52
  real(8) :: x(101), big, one
  complex(8) :: z
  big = shift
  one = input
  ! Adding and taking away 2**52 rounds to a whole number.
  if ((one + big) - big /= 3) error stop 1
  x = one
  call round_all(x, size(x), big)
  if (any(x /= 3)) error stop 2
  x = one
  if (sum((x + big) - big) /= 303) error stop 3
  where (x > 0) x = (x + big) - big
  if (any(x /= 3)) error stop 4
  z = (cmplx(one, one, 8) + cmplx(big, big, 8)) - cmplx(big, big, 8)
  if (z /= (3, 3)) error stop 5
end program parentheses
