! Scalars, subscripts and reductions that are taken from the array being assigned.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module parts
  implicit none
contains
  elemental integer function weigh(x, w)
    integer, intent(in) :: x, w
    weigh = x*w + 1
  end function weigh

  function root_of_constant() result(r)
    double precision :: r
    r = 6.25d0
    r = sqrt(r)
  end function root_of_constant
end module parts

program lhs_element_on_rhs
  use checks
  use parts
  implicit none
  integer :: a(6), b(3, 3), k
  real :: x(4)

  k = 2 + command_argument_count()
  x = [4.0, 8.0, 2.0, 16.0]
  x = x/x(1)
  call holds('x = x/x(1)', x(1) == 1 .and. x(2) == 2 .and. x(3) == 0.5 .and. x(4) == 4)
  call ramp(a)
  a = a*a(k + 1) - a(6)
  call same('two elements', a, [-3, 0, 3, 6, 9, 12])
  call ramp(a)
  a = weigh(a, a(k))
  call same('element as elemental argument', a, [3, 5, 7, 9, 11, 13])
  call ramp(a)
  a = sum(a) - a
  call same('sum', a, [20, 19, 18, 17, 16, 15])
  call ramp(a)
  a = a + 10*maxloc(a, 1) + 100*count(a < 4)
  call same('maxloc and count', a, [361, 362, 363, 364, 365, 366])
  call ramp(a)
  a(a(2):a(5)) = a(a(1):a(4)) + 10
  call same('bounds from the array', a, [1, 11, 12, 13, 14, 6])
  call ramp(a)
  a = a(3) + a(k)
  call same('broadcast', a, [5, 5, 5, 5, 5, 5])
  call ramp(a)
  a = [(a(7 - k) + a(1), k = 1, 6)]
  call same('implied DO', a, [7, 6, 5, 4, 3, 2])
  call ramp(a)
  a(1:3) = [a(2), a(3), a(1)]
  call same('constructor of elements', a, [2, 3, 1, 4, 5, 6])
  call ramp(b)
  b(:, 3) = b(:, 3) - b(k, 3)*b(:, 1)
  call same('elimination step', b(:, 3), [-240, -460, -680])
  call ramp(b)
  b = b - spread(b(:, 1), 2, 3)
  call same('first column spread', b, reshape([0, 0, 0, 1, 1, 1, 2, 2, 2], [3, 3]))
  call ramp(b)
  b(:, 1) = sum(b, dim=1)
  call same('column sums into a column', b(:, 1), [63, 66, 69])
  call holds('result variable assigned from itself', abs(root_of_constant() - 2.5d0) < 1d-12)
  call finish()
end program lhs_element_on_rhs
