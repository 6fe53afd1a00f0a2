! Checks that a contiguous section from the middle of a rank-3 allocatable lands at the right place on the device.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  integer, allocatable :: cube(:, :, :)
  integer :: i
  allocate (cube(4, 5, 6), source=0)
  !$omp target map(tofrom: cube(2:3, 4, 5))
  do i = 2, 3
    cube(i, 4, 5) = i
  end do
  !$omp end target
  if (any(cube(:, 4, 5) /= [0, 2, 3, 0]) .or. sum(cube) /= 5) error stop 1
  print '(a)', 'ok'
end program
