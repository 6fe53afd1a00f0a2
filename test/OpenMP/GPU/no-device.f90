! With no GPU, regions run on the host, unless offloading is mandatory.
!
! REQUIRES: gpu-runtime
! RUN: %nvidia -O2 %s
! RUN: env -u OMP_TARGET_OFFLOAD CUDA_VISIBLE_DEVICES=-1 ./a.out | FileCheck %s
! RUN: not --crash env CUDA_VISIBLE_DEVICES=-1 ./a.out 2>&1 | FileCheck %s --check-prefix=MANDATORY
! CHECK: on the host: T
! MANDATORY: offloading is mandatory
program main
  use omp_lib
  logical :: on_host
  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  print '(a, l1)', 'on the host: ', on_host
end program
