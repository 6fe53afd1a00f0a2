! OpenMP 5.2 deprecates the reduction with a minus, but programs still have it.
! RUN: spruce -fopenmp -O2 %s && ./a.out | FileCheck %s
! CHECK: {{^}}-5000{{$}}
program main
  integer :: i, rest
  rest = 50
  !$omp parallel do reduction(-: rest)
  do i = 1, 100
    rest = rest - i
  end do
  print '(i0)', rest
end program
