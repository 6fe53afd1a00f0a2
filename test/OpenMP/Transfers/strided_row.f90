! A row of a large matrix moves as its own bytes and a small table, in one copy each way.
!
! RUN: %offload -O2 %s && env LIBOMPTARGET_INFO=32 ./a.out 2>&1 | FileCheck %s --implicit-check-not=Copying
! CHECK: Copying data from host to device, {{.*}} Size=4032,
! CHECK: Copying data from host to device, {{.*}} Size=4032,
! CHECK: Copying data from host to device, {{.*}} Size=32,
! CHECK: Copying data from device to host, {{.*}} Size=4000,
! CHECK: Copying data from host to device, {{.*}} Size=1232,
! CHECK: Copying data from host to device, {{.*}} Size=32,
! CHECK: Copying data from device to host, {{.*}} Size=1200,
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  real, allocatable, target :: a(:, :)
  character(3), allocatable, target :: words(:, :)
  integer :: i
  allocate (a(10000, 1000), words(1001, 400))
  a(6:8, :) = 1
  call row(a(7, :))
  if (any(a(7, :) /= [(2 + i, i = 1, 1000)]) .or. any(a(6:8:2, :) /= 1)) error stop 1
  words = 'abc'
  call text(words(2, :))
  if (count(words == 'aBc') /= 400 .or. any(words(2, :) /= 'aBc')) error stop 2
  print '(a)', 'ok'
contains
  subroutine row(x)
    real :: x(:)
    !$omp target data map(x)
    x = 2
    !$omp target update to(x)
    !$omp target teams distribute parallel do
    do i = 1, size(x)
      x(i) = x(i) + i
    end do
    !$omp end target data
  end subroutine

  subroutine text(x)
    character(3) :: x(:)
    !$omp target teams distribute parallel do
    do i = 1, size(x)
      x(i)(2:2) = 'B'
    end do
  end subroutine
end program
