! A region of modest work goes to threads only while they save time, on a clock that the test sets.
! RUN: clang -c %S/Inputs/count_regions.c
! RUN: %threads %s count_regions.o -Wl,--wrap=__kmpc_fork_call,--wrap=omp_get_wtime
! RUN: env OMP_NUM_THREADS=2 ./a.out
program main
  implicit none
  interface
    integer function take_regions() bind(c)
    end function
    subroutine set_region_seconds(seconds) bind(c)
      real(8), value :: seconds
    end subroutine
    subroutine pass_seconds(seconds) bind(c)
      real(8), value :: seconds
    end subroutine
  end interface
  real :: a(50000) = 0

  if (count_threaded(-40d-6) < 900) error stop 'threads that pay are not used'
  if (count_threaded(40d-6) > 700) error stop 'threads that have stopped paying are still used'
  if (count_threaded(40d-6) > 100) error stop 'threads that do not pay are used'
  if (any(a /= 3000)) error stop 'a region was lost'
contains
  ! Of 1,000 steps, to each of which threads add `seconds`.
  integer function count_threaded(seconds)
    real(8), intent(in) :: seconds
    integer :: step
    call set_region_seconds(seconds)
    do step = 1, 1000
      a = a + 1
      call pass_seconds(100d-6)
    end do
    count_threaded = take_regions()
  end function
end program
