! Conditional expressions and arguments evaluate only what they choose.
! RUN: spruce %s && %valgrind ./a.out | FileCheck %s
! RUN: spruce -O3 %s && %valgrind ./a.out | FileCheck %s
! CHECK: why? (a ? b : c)
program conditionals
  implicit none
  type :: bag
    integer, allocatable :: items(:)
  end type
  integer, parameter :: chosen = (kind(1) > 9 ? 1 : kind(1) > 0 ? 2 : 3)
  integer :: calls, a, b, i, v(4)
  character(:), allocatable :: text
  type(bag) :: full, other
  logical :: yes

  yes = command_argument_count() == 0
  calls = 0
  if ((yes ? next() : next() + 10) /= 1 .or. chosen /= 2) error stop 1
  if (calls /= 1) error stop 2
  v = [((i < 2 ? 10 : i < 4 ? (yes ? 20 : 0) : 30), i=1, 4)]
  if (any(v /= [10, 20, 20, 30])) error stop 3
  if (sum((yes ? v(2:3) : v)) /= 40 .or. size((.not. yes ? v(2:3) : v + 1)) /= 4) error stop 4
  if (v((yes ? 1 : 4)) /= 10) error stop 5
  v = (yes ? v(4:1:-1) : v)
  if (any(v /= [30, 20, 20, 10]) .or. size((yes ? v(3:2) : v)) /= 0) error stop 10
  full%items = [7]
  full%items = (yes ? [full%items, full%items] : full%items)
  if (size(full%items) /= 2 .or. any(full%items /= 7)) error stop 11
  do i = 1, 2
    text = (i == 1 ? 'a:b' : 'longer')//'!'
    if (len(text) /= 1 + 3*i) error stop 6
  end do
  full%items = [1, 2]
  other = (yes ? full : bag([3]))
  if (sum(other%items) /= 3 .or. size(other%items) /= 2) error stop 7

  a = 0
  b = 0
  call set((yes ? a : b), (yes ? .nil. : a))
  call set((.not. yes ? a : b), (yes ? 5 : .nil.))
  if (a /= -1 .or. b /= 5) error stop 8
  if (len(twice((yes ? 'ab' : 'c'))) /= 4) error stop 9
  print *, 'why? (a ? b : c)'
  deallocate (text, full%items, other%items)
contains
  integer function next()
    calls = calls + 1
    next = calls
  end function
  subroutine set(variable, value)
    integer, intent(out) :: variable
    integer, intent(in), optional :: value
    variable = (present(value) ? value : -1)
  end subroutine
  function twice(word)
    character(*), intent(in) :: word
    character(2*len(word)) :: twice
    twice = word//word
  end function
end program
