! RUN: spruce -fopenmp -O2 %s && ./a.out | FileCheck %s --check-prefix=THREADS
! RUN: spruce -O2 %s && ./a.out | FileCheck %s --check-prefix=SERIAL
! THREADS: threads 3 macro T
! SERIAL: threads 1 macro F
program openmp
  integer :: threads
  logical :: macro = .false.
#ifdef _OPENMP
  macro = .true.
#endif
  threads = 0
  !$omp parallel num_threads(3) reduction(+:threads)
  threads = threads + 1
  !$omp end parallel
  print '(a, i0, a, l1)', 'threads ', threads, ' macro ', macro
end program openmp
