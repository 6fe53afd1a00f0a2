! Updates an allocatable array of plain objects inside one target data region.
!
! RUN: %offload -O2 %s && %count_copies --bytes 1000000 ./a.out
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
program main
  implicit none
  integer, parameter :: n = 20000
  type :: particle
    real(8) :: x, speed
    integer :: id
  end type
  type(particle), allocatable :: p(:)
  integer :: i, step, steps
  character(12) :: arg
  steps = 10
  call get_command_argument(1, arg)
  if (arg /= '') read (arg, *) steps
  allocate (p(n), source=particle(0, 1, 0))
  !$omp target data map(tofrom: p)
  do step = 1, 2*steps
    !$omp target teams distribute parallel do
    do i = 1, n
      p(i)%x = p(i)%x + p(i)%speed
    end do
  end do
  !$omp end target data
  if (any(p%x /= 2*steps)) error stop 1
  print '(a)', 'ok'
end program
