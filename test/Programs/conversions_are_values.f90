! A conversion that changes nothing still gives a value: it has lower bounds of
! one, and does not follow its argument. flang-22 takes it for the variable.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  type holder
    integer, allocatable :: v(:)
  end type holder
  integer :: a(0:3), columns(2, 6), n
  integer, allocatable :: b(:), c(:)
  double precision :: d
  complex :: z(0:1) = 0
  logical :: l(0:1) = .true.
  type(holder) :: h

  a = [1, 2, 3, 4]
  call clear_then_copy(4, int(a), a)
  call same('array argument', a, [1, 2, 3, 4])
  call clear_then_copy(4, int(int(a, kind(a))), a)
  call same('nested', a, [1, 2, 3, 4])
  columns = reshape([(n, n = 1, 12)], [2, 6])
  call clear_then_copy(4, int(columns(:, 1:2)), columns(:, 1:3:2))
  call same('sections', [columns(:, 1:3:2)], [1, 2, 3, 4])
  d = 5
  call holds('scalar argument', cleared(dble(d), d) == 5)

  call same('bounds', [lbound(int(a)), ubound(int(a))], [1, 4])
  call same('other types', [lbound(cmplx(z)), lbound(logical(l)), lbound(real(z%re))], [1, 1, 1])
  b = int(a)
  allocate (c, source=int(a))
  h%v = int(a)
  call same('allocation', [lbound(b), lbound(c), lbound(h%v)], [1, 1, 1])
  h = holder(int(a))
  call same('constructor', lbound(h%v), [1])

  associate (x => int(a))
    a = 0
    call same('selector', [lbound(x), x], [1, 1, 2, 3, 4])
  end associate

  block
    integer :: int(2)
    int = 7
    call clear_then_copy(1, [9], int(2))
    call same('an array of that name', int, [7, 9])
  end block
  call finish()
contains
  subroutine clear_then_copy(n, from, to)
    integer :: n, from(n), to(n)
    to = 0
    to = to + from
  end subroutine clear_then_copy

  double precision function cleared(value, variable)
    double precision :: value, variable
    variable = 0
    cleared = value
  end function cleared
end program main
