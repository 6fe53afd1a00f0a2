! A sum that each trip waits for does not take its multiplication into an FMA.
!
! REQUIRES: x86_64
! RUN: spruce -O2 -march=haswell -S %s -o - | FileCheck %s

! CHECK-LABEL: serial_:
! CHECK-NOT: vfmadd
! CHECK: vaddsd
! CHECK-NOT: vfmadd
subroutine serial(x, y, n, s)
  real(8) :: x(n), y(n), s
  do i = 1, n
    s = s + x(i)*y(i)
  end do
end

! CHECK-LABEL: independent_:
! CHECK: vfmadd
subroutine independent(x, y, n, s)
  real(8) :: x(n), y(n), s
  do i = 1, n
    y(i) = y(i) + s*x(i)
  end do
end
