! Checks that what is not supported is named, with its line.
!
! RUN: not spruce -fopenacc -c -DBIND %s 2>&1 | FileCheck %s --check-prefix=BIND
! RUN: not spruce -fopenacc -c -DPART %s 2>&1 | FileCheck %s --check-prefix=PART
! RUN: not spruce -fopenacc -c %s 2>&1 | FileCheck %s --check-prefix=NESTED
subroutine s(x)
  type pair
    real :: a, b
  end type
  type(pair) :: x
#if defined(BIND)
  ! BIND: errors.F90{{.*}}the BIND clause of ROUTINE is not supported
  !$acc routine seq bind(other)
#elif defined(PART)
  ! PART: errors.F90{{"?}}:[[#@LINE+1]]:{{.*}}'x%a' is a component, which the PRIVATE clause does not
  !$acc parallel private(x%a)
  x%a = 1
  !$acc end parallel
#else
  !$acc parallel
  ! NESTED: errors.F90{{"?}}:[[#@LINE+1]]:{{.*}}the SERIAL directive is not supported inside a compute
  !$acc serial
  x%a = 1
  !$acc end serial
  !$acc end parallel
#endif
end subroutine
