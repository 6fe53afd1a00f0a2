! An allocation that fails on the device stops the program, with its source line.
!
! RUN: %offload -O2 %s && not sh -c ./a.out 2>&1 | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O2 %s %}
! CHECK-DAG: no-memory.f90{{.*}}[[#@LINE+8]]
! CHECK-DAG: cannot allocate
! CHECK-NOT: survived
program main
  real(8), allocatable :: work(:)
  integer(8) :: n
  n = 2_8**50 + command_argument_count()
  !$omp target map(n) private(work)
  allocate (work(n))
  work(1:n:n/2) = 1
  n = work(n/2 + 1)
  deallocate (work)
  !$omp end target
  print *, 'survived', n
end program
