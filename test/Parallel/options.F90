! RUN: spruce -O1 -ftree-parallelize-loops=4 -c %s -o four.o && clang -c %S/Inputs/count_regions.c
! Any link has libomp for such an object.
! RUN: spruce four.o count_regions.o -Wl,--wrap=__kmpc_fork_call
! RUN: env OMP_NUM_THREADS=1 ./a.out | FileCheck %s --check-prefix=SHARED
! RUN: spruce -static four.o count_regions.o -Wl,--wrap=__kmpc_fork_call && ./a.out | FileCheck %s --check-prefix=SHARED
! SHARED: regions 1
! RUN: spruce -fparallel -fno-parallel -S %s -o - | FileCheck %s --check-prefix=SERIAL
! RUN: spruce -fparallel -O0 -S %s -o - | FileCheck %s --check-prefix=SERIAL
! RUN: spruce -O2 -ftree-parallelize-loops=1 -S %s -o - | FileCheck %s --check-prefix=SERIAL
! SERIAL-NOT: __kmpc_fork_call

! RUN: %device -c %s
! RUN: not %device -fopenmp -c %s 2>&1 | FileCheck %s --check-prefix=OPENMP
! OPENMP: OpenMP is on
! RUN: not spruce -fparallel=device %s 2>&1 | FileCheck %s --check-prefix=NO-DEVICE
! NO-DEVICE: '-fparallel=device' needs a device
! RUN: not spruce -fparallel=gpu %s 2>&1 | FileCheck %s --check-prefix=PLACE
! PLACE: expected threads or device
program main
  interface
    integer function take_regions() bind(c)
    end function
  end interface
  real, volatile :: one
  real, allocatable :: a(:)
#ifdef _OPENMP
#error OpenMP is on
#endif
  !$ this is no Fortran
  allocate (a(500000))
  call random_number(a)
  a = sqrt(a)
  one = a(7)
  print '(a, i0)', 'regions ', take_regions()
end program
