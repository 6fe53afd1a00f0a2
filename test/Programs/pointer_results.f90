! A reference to a pointer function is a variable. An associate name has the pointer's
! bounds, as in gfortran, and an allocatable copy has lower bounds of one.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module views
  implicit none
  type :: cell
    integer :: value = 0
  contains
    procedure, nopass :: line
  end type cell
  type :: holder
    integer, allocatable :: copy(:)
  end type holder
  integer, target :: numbers(-1:4) = [1, 2, 3, 4, 5, 6]
  type(cell), target :: cells(3:5, 0:1)
  interface int
    module procedure value_of, tail_of
  end interface int
contains
  function line()
    integer, pointer :: line(:)
    line => numbers
  end function line

  function grid()
    class(cell), pointer :: grid(:, :)
    grid => cells
  end function grid

  function value_of(c)
    type(cell), target :: c
    integer, pointer :: value_of
    value_of => c%value
  end function value_of

  function tail_of(flag)
    logical :: flag
    integer, pointer :: tail_of(:)
    tail_of(7:) => numbers(merge(3, 4, flag):)
  end function tail_of

  elemental subroutine add_ten(n)
    integer, intent(inout) :: n
    n = n + 10
  end subroutine add_ten

  integer function cleared(value, variable)
    integer :: value, variable
    variable = 0
    cleared = value
  end function cleared
end module views

program main
  use checks
  use views
  implicit none
  integer, allocatable :: a(:), b(:), c(:)
  integer, pointer :: p(:)
  type(cell), target :: one
  type(holder) :: h
  integer :: i, n

  associate (x => line(), y => one%line())
    call same('bounds', [lbound(x), ubound(x), lbound(y, 1), ubound(y, 1)], [-1, 4, -1, 4])
    call same('sections', [size(x(:1)), size(x(0:)), shape(x(:)), x(:0)], [3, 5, 6, 1, 2])
    associate (same_bounds => x, first => x(lbound(x, 1)))
      call same('nested', [lbound(same_bounds), ubound(same_bounds), first], [-1, 4, 1])
    end associate
    a = x
    call same('copy of the name', lbound(a), [-1])
  end associate
  select type (g => grid())
  type is (cell)
    call same('type is', [lbound(g), ubound(g)], [3, 0, 5, 1])
    g(lbound(g, 1), :)%value = 9
  end select
  call same('stored', cells(3, :)%value, [9, 9])

  deallocate (a)
  a = line()
  allocate (b, source=one%line())
  allocate (c, mold=line())
  h = holder(line())
  p => line()
  call same('copies', [lbound(line()), lbound(a), lbound(b), lbound(c), lbound(h%copy), lbound(p)], &
            [1, 1, 1, 1, 1, -1])
  call same('their values', [a, b, h%copy], [numbers, numbers, numbers])

  call add_ten(int(one))
  call add_ten(int(.true.))
  associate (part => int(one), tail => int(.false.))
    part = part + 1
    tail(7) = tail(7) + 1
  end associate
  call same('a generic INT', [one%value, numbers(3:)], [11, 15, 17])
  n = 5
  call same('the intrinsic INT', [cleared(int(n), n)], [5])
  call same('in an implied DO', [(cleared(int(i), n), i=1, 3)], [1, 2, 3])
  call finish()
end program main
