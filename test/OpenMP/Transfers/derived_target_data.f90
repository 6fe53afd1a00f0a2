! Jacobi sweeps on allocatable components inside one target data region; one component is never used on the device.
!
! RUN: %offload -O2 %s && %count_copies --bytes 3200000 ./a.out
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
program main
  implicit none
  integer, parameter :: n = 256
  type :: state
    real(8) :: w
    real(8), allocatable :: u(:, :), v(:, :), history(:, :)
  end type
  type(state) :: s
  integer :: i, j, step, steps
  character(12) :: arg
  steps = 10
  call get_command_argument(1, arg)
  if (arg /= '') read (arg, *) steps
  allocate (s%u(n, n), s%v(n, n), s%history(n, n), source=0d0)
  s%u(1, :) = 1
  s%w = 0.25d0
  !$omp target data map(tofrom: s)
  do step = 1, steps
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        s%v(i, j) = s%w*(s%u(i - 1, j) + s%u(i + 1, j) + s%u(i, j - 1) + s%u(i, j + 1))
      end do
    end do
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        s%u(i, j) = s%v(i, j)
      end do
    end do
  end do
  !$omp end target data
  if (s%u(2, n/2) < 0.25d0 .or. s%u(2, n/2) >= 1) error stop 1
  print '(a)', 'ok'
end program
