! Stands in for the mpif.h of an Open MPI that was built for gfortran.
! It takes Open MPI's own definitions, but not those of MPI_SIZEOF,
! which need REAL(16).
      include 'mpif-config.h'
      include 'mpif-constants.h'
      include 'mpif-externals.h'
      include 'mpif-handles.h'
      include 'mpif-io-constants.h'
      include 'mpif-io-handles.h'
      include 'mpif-sentinels.h'
