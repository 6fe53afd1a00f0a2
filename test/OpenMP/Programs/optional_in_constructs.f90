! An absent argument stays absent inside a construct, where it is passed on to an optional one.
!
! RUN: spruce -fopenmp -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  integer :: got(3, 6)
  call combine(got, [1, 5, 3])
  call same('absent', got, spread([1, 5, 3], 2, 6))
  call combine(got, [1, 5, 3], [2, 0, 4], [.true., .false., .true.], 1)
  call same('present', got, reshape([2, 5, 4, 3, 5, 7, 1, 0, 3, 3, 5, 7, 2, 6, 4, 3, 5, 7], [3, 6]))
  call finish()
contains
  subroutine combine(r, a, b, mask, k)
    integer :: r(:, :), a(3), i
    integer, optional :: b(:), k
    logical, optional :: mask(:)
    !$omp parallel workshare num_threads(2)
    r(:, 1) = max(a, 0, b)
    r(:, 2) = add(a, b)
    !$omp end parallel workshare
    !$omp parallel do num_threads(2)
    do i = 1, 3
      r(i, 3) = sum(merge(a, 0, [1, 2, 3] == i), mask=mask)
    end do
    !$omp parallel num_threads(2)
    !$omp single
    call add_contiguous(r(:, 4), a, b)
    r(:, 5) = add(a, k)
    !$omp task shared(r, a, b)
    r(:, 6) = add(a, b)
    !$omp end task
    !$omp end single
    !$omp end parallel
  end subroutine
  elemental integer function add(x, y)
    integer, intent(in) :: x
    integer, intent(in), optional :: y
    add = x
    if (present(y)) add = x + y
  end function
  subroutine add_contiguous(r, x, y)
    integer :: r(3), x(3)
    integer, optional :: y(3)
    r = x
    if (present(y)) r = x + y
  end subroutine
end program
