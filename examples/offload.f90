! Relaxes the temperature of a plate on an OpenMP device. There is no map clause:
! Spruce follows the allocatable components, and moves them once for the whole loop.
!
!   spruce -O3 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -Rpass=spruce-offload offload.f90
!   spruce -O3 -fopenmp --offload-arch=sm_90 offload.f90
program offload
  implicit none
  integer, parameter :: n = 200, steps = 500
  type :: plate
    real(8), allocatable :: now(:, :), next(:, :)
    character(:), allocatable :: name
  end type
  type(plate) :: p
  real(8) :: change
  integer :: i, j, step

  p%name = 'A plate with one hot edge'
  allocate (p%now(n, n), p%next(n, n), source=0d0)
  p%now(1, :) = 100

  do step = 1, steps
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        p%next(i, j) = (p%now(i - 1, j) + p%now(i + 1, j) + p%now(i, j - 1) + p%now(i, j + 1))/4
      end do
    end do

    change = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: change)
    do j = 2, n - 1
      do i = 2, n - 1
        change = max(change, abs(p%next(i, j) - p%now(i, j)))
        p%now(i, j) = p%next(i, j)
      end do
    end do
    if (change < 0.1d0) exit
  end do

  print '(a, ", after ", i0, " steps: mean ", f0.3)', p%name, min(step, steps), sum(p%now)/n**2
end program
