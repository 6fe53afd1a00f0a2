! Checks array assignments, one overlapping, in workdistribute (OpenMP 6.0; needs -fopenmp-version=60).
!
! RUN: %offload -fopenmp-version=60 -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -fopenmp-version=60 -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -fopenmp-version=60 -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  integer :: x(40), y(40), i
  x = [(i, i = 1, 40)]
  y = 1
  !$omp target teams workdistribute map(tofrom: x, y)
  y = y + 3*x
  x(2:) = x(:39)
  !$omp end target teams workdistribute
  if (any(y /= [(1 + 3*i, i = 1, 40)]) .or. any(x /= [1, (i, i = 1, 39)])) error stop 1
  print '(a)', 'ok'
end program
