! A reduction along a dimension, converted on assignment to an unallocated array.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out
! RUN: spruce -O2 -I %inputs %s && ./a.out
include 'checks.inc'

program converted_reduction
  use checks
  implicit none
  integer, allocatable :: sums(:)
  real :: a(2, 3)

  a = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  call add_rows(a, 2 + command_argument_count())
  call same('sums', sums, [9, 12])
  call finish()

contains

  subroutine add_rows(x, n)
    real, intent(in) :: x(:, :)
    integer, intent(in) :: n
    sums = sum(x(1:n, :), dim=2)
  end subroutine add_rows
end program converted_reduction
