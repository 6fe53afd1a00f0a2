! The file from which the CPU device's code is loaded is gone when the program has ended.
!
! UNSUPPORTED: gpu
! RUN: %offload %s && ./a.out > images
! RUN: FileCheck %s < images
! RUN: not xargs ls < images
! CHECK: /tmp/tmpfile_
program main
  implicit none
  character(300) :: line
  integer :: unit, status, at
  !$omp target
  !$omp end target
  open (newunit=unit, file='/proc/self/maps', action='read')
  do
    read (unit, '(a)', iostat=status) line
    if (status /= 0) exit
    at = index(line, '/tmp/tmpfile_')
    if (at == 0) cycle
    print '(a)', trim(line(at:))
    exit
  end do
end program
