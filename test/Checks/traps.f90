! RUN: spruce -O0 -ffpe-trap=invalid,zero -ffpe-trap=overflow -finit-real=snan -I %S/Inputs %s
! RUN: %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O3 -ffpe-trap=invalid,zero,overflow -finit-real=snan -I %S/Inputs %s
! RUN: %S/Inputs/each-case | FileCheck %s
! RUN: spruce -ffpe-trap=denormal -I %S/Inputs %s && not --crash ./a.out 9 2>&1 | FileCheck %s --check-prefix=DENORMAL
! DENORMAL: SIGFPE: floating-point underflow or denormal operand
!
! RUN: spruce -I %S/Inputs %s && ./a.out 8 2>&1 | FileCheck %s --check-prefix=SUMMARY
! RUN: spruce -ffpe-summary=all -I %S/Inputs %s && ./a.out 8 2>&1 | FileCheck %s --check-prefix=ALL
! RUN: spruce -ffpe-summary=none -I %S/Inputs %s && ./a.out 8 2>&1 | not grep IEEE
! SUMMARY: signaled: DIVBYZERO{{$}}
! ALL: signaled: DIVBYZERO INEXACT
include 'cases.inc'

program traps
  use cases
  implicit none
  real :: zero, unset, a(64), b(64)
  integer :: i
  zero = hidden(0)

  select case (case_number())
  case (1)
    print *, 1/zero
    ! CHECK: status 136 {{.*}}SIGFPE: floating-point division by zero
  case (2)
    print *, sqrt(zero - 1)
    ! CHECK-NEXT: status 136 {{.*}}SIGFPE: invalid floating-point operation
  case (3)
    print *, (huge(zero) + zero)*2
    ! CHECK-NEXT: status 136 {{.*}}SIGFPE: floating-point overflow
  case (4)
    print *, unset*(zero + 2)
    ! CHECK-NEXT: status 136 {{.*}}SIGFPE: invalid floating-point operation
  case (8)
    print *, 1/zero, 1/(zero + 3)
    stop 0
  case (9)
    print *, transfer(hidden(1), zero)*(zero + 2)
  end select

  ! A division that the program guards is not done.
  b = [(mod(i, 2) + zero, i=1, 64)]
  a = 0
  where (b /= 0) a = 1/b
  do i = 1, 64
    if (b(i) /= 0) a(i) = a(i) + 2/b(i)
  end do
  print *, 'fine', nint(sum(a))
  ! CHECK-NEXT: status 0 fine 96
end program traps
