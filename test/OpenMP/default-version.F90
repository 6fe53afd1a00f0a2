! -fopenmp means OpenMP 5.2, says nothing of it, and finds omp_lib.h.
! RUN: spruce -fopenmp %s -o default 2>&1 | count 0
! RUN: ./default | FileCheck %s --check-prefix=V52
! RUN: spruce -fopenmp -fopenmp-version=52 -fsyntax-only %s 2>&1 | count 0
! RUN: spruce -fopenmp -fopenmp-version=45 %s -o older
! RUN: ./older | FileCheck %s --check-prefix=V45
! V52: 202111 2
! V45: 201511 2
program main
  implicit none
  include 'omp_lib.h'
  print '(i0, 1x, i0)', _OPENMP, omp_get_max_threads()
end program
