! Prints the GB/s of a triad, a Jacobi sweep and a sum. bandwidth.cu has the same kernels.
! The argument is the side of the grid.
program bandwidth
  use omp_lib, only: omp_get_wtime
  implicit none
  integer, parameter :: repeats = 50
  real(8), allocatable :: a(:), b(:), c(:), u(:, :), v(:, :)
  real(8) :: start, seconds(3), total
  integer :: n, i, j, k
  character(12) :: argument
  call get_command_argument(1, argument)
  read (argument, *) n
  allocate (a(n*n), b(n*n), c(n*n), u(n, n), v(n, n), source=1d0)
  u(2, 2) = 5

  !$omp target data map(to: b, c, u) map(tofrom: a, v)
  ! The first launch of each kernel loads it, and is not timed.
  do k = 0, repeats
    if (k == 1) start = omp_get_wtime()
    !$omp target teams distribute parallel do
    do i = 1, n*n
      a(i) = b(i) + 3*c(i)
    end do
  end do
  seconds(1) = omp_get_wtime() - start
  do k = 0, repeats
    if (k == 1) start = omp_get_wtime()
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4
      end do
    end do
  end do
  seconds(2) = omp_get_wtime() - start
  do k = 0, repeats
    if (k == 1) start = omp_get_wtime()
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, n*n
      total = total + a(i)
    end do
  end do
  seconds(3) = omp_get_wtime() - start
  !$omp end target data

  if (any(a /= 4) .or. v(3, 2) /= 2 .or. sum(v) /= n*n + 2) error stop 'wrong result'
  if (total /= 4d0*n*n) error stop 'wrong sum'
  print '(a, es12.5)', 'triad ', 24d-9*n*n*repeats/seconds(1)
  print '(a, es12.5)', 'jacobi ', 16d-9*n*n*repeats/seconds(2)
  print '(a, es12.5)', 'sum ', 8d-9*n*n*repeats/seconds(3)
end program
