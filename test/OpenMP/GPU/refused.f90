! spruce-check-gpu-code names the line of what a GPU cannot do.
!
! RUN: not %amd -O2 -c %s 2>&1 | FileCheck %s
subroutine refused(a, x)
  real :: a(8)
  real(10) :: x
  !$omp target map(x)
  ! CHECK-DAG: refused.f90:[[#@LINE+1]]:{{.*}} a GPU cannot run input or output
  print *, a(1)
  ! CHECK-DAG: refused.f90:[[#@LINE+1]]:{{.*}} it needs '_FortranARandomNumber', which only the host's libraries have
  call random_number(a)
  ! CHECK-DAG: refused.f90:[[#@LINE+1]]:{{.*}} a GPU cannot run arithmetic on a REAL of kind 10 or 16
  x = x + 1
  !$omp end target
end subroutine
