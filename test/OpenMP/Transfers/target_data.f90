! Jacobi sweeps on allocatables inside one target data region.
!
! RUN: %offload -O2 %s && %count_copies --bytes 1100000 ./a.out
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
program main
  implicit none
  integer, parameter :: n = 256
  real(8), allocatable :: u(:, :), v(:, :)
  integer :: i, j, step, steps
  character(12) :: arg
  steps = 10
  call get_command_argument(1, arg)
  if (arg /= '') read (arg, *) steps
  allocate (u(n, n), v(n, n), source=0d0)
  u(1, :) = 1
  !$omp target data map(tofrom: u) map(alloc: v)
  do step = 1, steps
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4
      end do
    end do
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        u(i, j) = v(i, j)
      end do
    end do
  end do
  !$omp end target data
  if (u(2, n/2) < 0.25d0 .or. u(2, n/2) >= 1) error stop 1
  print '(a)', 'ok'
end program
