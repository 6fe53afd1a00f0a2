! Assumed-shape and pointer operands of unit stride really run the vector loop. A stand-in for
! the vector library counts the elements that go through it.
!
! REQUIRES: x86_64
! RUN: clang -O1 -c %S/Inputs/count_lanes.c
! RUN: spruce -O3 -I %inputs %s count_lanes.o && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module kernels
  use checks
  implicit none
  interface
    integer function lanes() bind(c, name='takeLaneCount')
    end function lanes
  end interface
contains
  subroutine assumed_shape(x, y)
    real(8) :: x(:, :), y(:, :)
    y = exp(x)
  end subroutine assumed_shape

  subroutine pointers(x, y)
    real(8), pointer, intent(in) :: x(:, :), y(:, :)
    y = exp(x)
  end subroutine pointers

  subroutine loops(x, y)
    real(8) :: x(0:, :)
    real(8), optional :: y(0:, :)
    integer :: i, j
    do j = 1, size(x, 2)
      do i = 0, ubound(x, 1)
        y(i, j) = exp(x(i, j))
      end do
    end do
  end subroutine loops
end module kernels

program unit_stride
  use kernels
  implicit none
  real(8), target :: x(200, 3) = 0, y(200, 3) = 0
  integer :: step, kernel

  do step = 1 + command_argument_count(), 2
    do kernel = 1, 3
      y = 0
      associate (from => x(1:64*step:step, :), to => y(1:64, :))
        if (kernel == 1) call assumed_shape(from, to)
        if (kernel == 2) call pointers(from, to)
        if (kernel == 3) call loops(from, to)
      end associate
      call same('elements in vectors', [kernel, lanes()], [kernel, merge(192, 0, step == 1)])
      call holds('values', all(y(:64, :) == 1) .and. all(y(65:, :) == 0))
    end do
  end do
  call finish()
end program unit_stride
