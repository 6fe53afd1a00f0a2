! Real and imaginary parts, and components, of one array on both sides of an assignment.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program complex_parts
  use checks
  implicit none
  type :: point
    integer :: x, y, w(2)
  end type point
  type(point) :: p(3)
  complex, target :: z(3)
  real, pointer :: part(:)
  integer :: n

  n = 3 + command_argument_count()
  call reset()
  z%re = z%im
  call parts('z%re = z%im', [10, 20, 30], [10, 20, 30])
  call reset()
  z(2:n)%im = z(1:n-1)%im + z(1:n-1)%re
  call parts('shifted part', [1, 2, 3], [10, 11, 22])
  call reset()
  z = cmplx(z%im, z%re)
  call parts('parts swapped', [10, 20, 30], [1, 2, 3])
  call reset()
  z%re = real(z(n:1:-1))
  call parts('part from the whole', [3, 2, 1], [10, 20, 30])
  call reset()
  z = z(n:1:-1)%im
  call parts('whole from a part', [30, 20, 10], [0, 0, 0])
  call reset()
  z = z*z(2)%re
  call parts('part of one element', [2, 4, 6], [20, 40, 60])
  call reset()
  z = z*conjg(z(1))
  call parts('product with one element', [101, 202, 303], [0, 0, 0])
  call reset()
  part => z%im
  z = part(n:1:-1) + z
  call parts('pointer to a part', [31, 22, 13], [10, 20, 30])
  call reset()
  where (z%re > 1.5) z%re = -z%im
  call parts('part under a mask', [1, -20, -30], [10, 20, 30])
  call reset()
  p(2:n)%x = p(1:n-1)%x + p(2:n)%y
  call same('shifted component', [p(1)%x, p(2)%x, p(3)%x], [1, 21, 32])
  call reset()
  p(1:2)%w(2) = p(2)%w(2:1:-1)
  call same('across and within records', [p(1)%w(2), p(2)%w(2)], [-2, 200])
  call reset()
  p(2:3)%w(1) = p(2)%w(2:1:-1)
  call same('within and across records', [p(2)%w(1), p(3)%w(1)], [-2, 200])
  call reset()
  p(1) = point(p(1)%y, p(1)%x, p(1)%w(2:1:-1))
  call same('structure constructor', [p(1)%x, p(1)%y, p(1)%w], [10, 1, -1, 100])
  call finish()
contains
  subroutine reset()
    integer :: i
    do i = 1, 3
      z(i) = cmplx(i, 10*i)
      p(i) = point(i, 10*i, [100*i, -i])
    end do
  end subroutine reset

  subroutine parts(label, re, im)
    character(*), intent(in) :: label
    integer, intent(in) :: re(3), im(3)
    logical :: good
    integer :: i
    good = .true.
    do i = 1, 3
      if (z(i) /= cmplx(re(i), im(i))) good = .false.
    end do
    call holds(label, good)
  end subroutine parts
end program complex_parts
