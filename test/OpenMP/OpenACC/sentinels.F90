! Checks that -fopenacc leaves OpenMP off, and that the two work together.
!
! RUN: spruce -ffixed-form -fopenacc %s && ./a.out | FileCheck %s -DOPENMP=0
! RUN: spruce -ffixed-form -fopenacc -fopenmp %s && ./a.out \
! RUN:   | FileCheck %s -DOPENMP=111
! CHECK: 202211 202211 [[OPENMP]] 55 T
      program main
      implicit none
      include 'openacc_lib.h'
      integer i, openmp, total
      openmp = 0
#ifdef _OPENMP
      openmp = openmp + 1
#endif
c$    openmp = openmp + 10
c$omp parallel num_threads(2) reduction(+:openmp) private(total)
c$    openmp = openmp + 50
      total = 0
c$acc parallel loop
c$acc& reduction(+:total)
      do 10 i = 1, 10
        total = total + i
   10 continue
      if (total .ne. 55) error stop 1
c$omp end parallel
      total = 0
c$omp target map(total)
      total = 55
c$omp end target
      print '(4(i0, 1x), l1)', _OPENACC, openacc_version, openmp, total,
     &  acc_get_device_type() .eq. acc_device_host
      end
