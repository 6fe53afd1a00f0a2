! A LINEAR variable starts each iteration from its number, and ends with the
! value that the last iteration gave it, whichever thread finishes last.
!
! RUN: spruce -fopenmp -O0 %s && ./a.out
! RUN: spruce -fopenmp -O3 %s && ./a.out
module steps
contains
  subroutine advance(j, by)
    integer :: j, by
    j = j + by
  end subroutine

  subroutine orphaned(a, j)
    integer :: a(:), j
    !$omp do simd linear(j:2)
    do i = 1, size(a)
      a(i) = j
      j = j + 2
    end do
  end subroutine
end module

program linear_variables
  use steps
  integer :: a(100), b(10, 10), trial, step, none
  integer(8) :: wide
  step = command_argument_count() - 3
  none = command_argument_count()
  do trial = 1, 50
    j = 3
    !$omp parallel do simd linear(j:2) num_threads(4)
    do i = 1, 100
      a(i) = j
      j = j + 2
    end do
    if (j /= 203 .or. any(a /= [(1 + 2*k, k = 1, 100)])) error stop 1

    j = 3
    !$omp parallel num_threads(4)
    call orphaned(a, j)
    !$omp end parallel
    if (j /= 203 .or. any(a /= [(1 + 2*k, k = 1, 100)])) error stop 2

    j = 0
    wide = 2_8**40
    !$omp parallel do linear(j:step) linear(wide) schedule(dynamic, 3) num_threads(4)
    do i = 100, 1, -1
      a(i) = j + int(wide - 2_8**40)
      wide = wide + 1
      if (mod(i, 2) == 0) then
        call advance(j, step)
        cycle
      end if
      j = j + step
    end do
    if (j /= -300 .or. wide /= 2_8**40 + 100) error stop 3
    if (any(a /= [(-2*(100 - k), k = 1, 100)])) error stop 4

    j = 1
    !$omp parallel do simd collapse(2) linear(j) num_threads(4)
    do k = 1, 10
      do i = 1, 10
        b(i, k) = j
        j = j + 1
      end do
    end do
    if (j /= 101 .or. any([b] /= [(k, k = 1, 100)])) error stop 5

    j = 7
    !$omp simd linear(j:2)
    do i = 1, none
      j = j + 2
    end do
    if (j /= 7) error stop 6

    !$omp simd linear(i:3)
    do i = 5, 100, 3
      a(i) = i
    end do
    if (i /= 101 .or. a(98) /= 98) error stop 7

    a = 0
    !$omp do simd linear(i:7)
    do i = 2, 100, 7
      a(i) = i
    end do
    if (i /= 107 .or. a(100) /= 100 .or. count(a /= 0) /= 15) error stop 8

    !$omp parallel do simd linear(i:7) num_threads(4)
    do i = 3, 100, 7
      a(i) = i
    end do
    if (i /= 101 .or. a(94) /= 94 .or. count(a /= 0) /= 29) error stop 9
  end do
end program
