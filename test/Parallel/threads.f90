! Which statements reach threads, and that their number changes no bit of a result.
! RUN: clang -c %S/Inputs/count_regions.c
! RUN: %threads -O3 -fopenmp %s count_regions.o -Wl,--wrap=__kmpc_fork_call
! RUN: env OMP_NUM_THREADS=1 ./a.out > one
! RUN: env OMP_NUM_THREADS=2 ./a.out | diff - one && env OMP_NUM_THREADS=5 ./a.out | diff - one
module work
  implicit none
  interface
    integer function take_regions() bind(c)
    end function
  end interface
contains
  subroutine expect_regions(count, what)
    use omp_lib, only: omp_get_max_threads
    integer, intent(in) :: count
    character(*), intent(in) :: what
    if (take_regions() /= count .and. omp_get_max_threads() > 1) error stop what
  end subroutine

  subroutine neighbours(a, b)
    real, intent(inout) :: a(:), b(:)
    a = sin(a + 1)
    b(2:) = a(:size(a) - 1) + a(2:)
  end subroutine

  subroutine divide(a, b)
    real, intent(inout) :: a(:), b(:)
    a = a/b
  end subroutine
end module

module flags
  use, intrinsic :: ieee_exceptions
  use work
contains
  subroutine check_flags(a, b)
    real :: a(:), b(:)
    logical :: raised
    b(size(b)) = 0
    call divide(a, b)
    call ieee_get_flag(ieee_divide_by_zero, raised)
    if (.not. raised) error stop 'the flag of another thread is lost'
    call ieee_set_flag(ieee_divide_by_zero, .false.)
    b(size(b)) = 1
    call divide(a, b)
    call ieee_get_flag(ieee_divide_by_zero, raised)
    if (raised) error stop 'a cleared flag is back'
  end subroutine
end module

program main
  use work
  implicit none
  integer, parameter :: n = 3000017
  real, allocatable :: a(:, :), b(:, :)
  real :: total
  integer :: i

  allocate (a(n, 2), b(n, 2))
  do concurrent (i = 1:n)
    a(i, :) = 1.0/i
    b(i, :) = 1
  end do
  call expect_regions(1, 'DO CONCURRENT')
  call neighbours(a(:100, 1), b(:100, 1))
  call expect_regions(0, 'small statements')
  call neighbours(a(:, 1), b(:, 1))
  call expect_regions(1, 'neighbours')
  !$omp parallel do
  do i = 1, 2
    call neighbours(a(:, i), b(:, i))
  end do
  call expect_regions(1, 'nested')

  print '(z8)', sum(a(:, 1)), dot_product(a(:, 1), b(:, 2)), norm2(b)
  call expect_regions(3, 'reductions')
  total = 0
  do concurrent (i = 1:n) reduce(+: total)
    total = total + exp(a(i, 2))
  end do
  call expect_regions(1, 'REDUCE')
  print '(z8)', total
  block
    use flags, only: check_flags
    call check_flags(a(:, 1), b(:, 1))
  end block
end program
