! WHERE, FORALL and defined assignment free their vector subscripts, and do not read a
! function's result once it is freed.
!
! RUN: spruce -O0 -I %inputs %s && valgrind -q --leak-check=full --error-exitcode=1 ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && valgrind -q --leak-check=full --error-exitcode=1 ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module cases
  use checks
  implicit none
  type :: cell
    integer :: value
  end type cell
  interface assignment(=)
    module procedure set_cell
  end interface
contains
  elemental subroutine set_cell(c, value)
    type(cell), intent(out) :: c
    integer, intent(in) :: value
    c%value = value
  end subroutine set_cell

  pure function down(n)
    integer, intent(in) :: n
    integer, allocatable :: down(:)
    integer :: i
    down = [(i, i=n, 1, -1)]
  end function down

  pure function reversed(cells)
    type(cell), intent(in) :: cells(:)
    integer, allocatable :: reversed(:)
    reversed = cells(size(cells):1:-1)%value
  end function reversed

  pure function even(n)
    integer, intent(in) :: n
    logical, allocatable :: even(:)
    even = mod(down(n), 2) == 0
  end function even

  ! n is even, and too large for temporaries on the stack.
  subroutine run(n)
    integer, intent(in) :: n
    integer :: a(n, 2), up(n), order(n), j
    type(cell) :: cells(n, 2)
    character(2) :: words(n, 2)
    call ramp(up)
    order = down(n)

    forall (j=1:2) a(order, j) = up
    call same('in place', a(:, 2), order)
    forall (j=1:2) a(down(n), j) = a(:, 3 - j)
    call same('saved values', a(:, 1), up)
    forall (j=1:2) a(a(:, 3 - j), j) = order
    call same('saved addresses', a(:, 2), order)
    forall (j=1:2) a([1, 2] + j, [3 - j]) = j
    call same('two subscripts', [a(3:4, 1), a(2:3, 2)], [2, 2, 1, 1])
    words = 'ab'
    forall (j=1:2) words(order, j) = words(:, 3 - j)(2:2)//'c'
    call holds('strings', all(words == 'bc'))

    forall (j=1:2) cells(down(n), j) = order
    call same('defined, in FORALL', cells(:, 2)%value, up)
    cells(order, 1) = reversed(cells(:, 1))
    call same('defined', cells(:, 1)%value, up)
    where (even(n)) cells(:, 1) = reversed(cells(:, 1))
    call same('a result as the mask', cells(:, 1)%value, merge(order, up, even(n)))
    where (even(n)) cells(order, 2) = 0
    call same('masked vector subscript', cells(:, 2)%value, merge(up, 0, even(n)))
  end subroutine run
end module cases

program main
  use cases
  call run(700 + 2*command_argument_count())
  call finish()
end program main
