! An assignment with one extent of zero, and another that only run time knows, does nothing.
!
! RUN: spruce -O2 %s && ./a.out | FileCheck %s
! CHECK: {{^}}45{{$}}
program empty_exchange
  integer :: a(3, 3), i
  a = reshape([(i, i = 1, 9)], [3, 3])
  call shuffle(a, [2, 3, 1])
  print '(i0)', sum(a)
contains
  subroutine shuffle(x, order)
    integer :: x(:, :), order(:), none(0)
    x(order, none) = x(:, none)
  end subroutine shuffle
end program empty_exchange
