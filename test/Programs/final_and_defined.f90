! Array assignment of types with finalizers, defined assignment and allocatable components.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module kinds_of_record
  implicit none
  integer :: finals = 0, final_sum = 0
  type :: mortal
    integer :: v = 0
  contains
    final :: retire
  end type mortal
  type :: marked
    integer :: v = 0
  contains
    procedure :: mark
    generic :: assignment(=) => mark
  end type marked
  type :: wrapper
    type(marked) :: inner
    integer :: plain = 0
  end type wrapper
  type :: row
    integer :: v
  end type row
  type :: deep
    integer, allocatable :: v(:)
  end type deep
  interface assignment(=)
    module procedure flip_rows
  end interface
contains
  impure elemental subroutine retire(x)
    type(mortal), intent(inout) :: x
    finals = finals + 1
    final_sum = final_sum + x%v
    x%v = -99
  end subroutine retire

  elemental subroutine mark(to, from)
    class(marked), intent(inout) :: to
    type(marked), intent(in) :: from
    to%v = 100*to%v + from%v
  end subroutine mark

  subroutine flip_rows(to, from)
    type(row), intent(inout) :: to(:)
    type(row), intent(in) :: from(:)
    integer :: i
    do i = 1, size(to)
      to(i)%v = from(size(to) + 1 - i)%v
    end do
  end subroutine flip_rows
end module kinds_of_record

program final_and_defined
  use checks
  use kinds_of_record
  implicit none
  type(mortal) :: x(4), y(4)
  type(mortal), allocatable :: z(:)
  type(marked) :: m(4)
  type(wrapper) :: w(2), u(2)
  type(row) :: r(4)
  type(deep) :: d(3)
  integer :: i

  call reset()
  x = y
  call holds('old values are finalized', finals == 4 .and. final_sum == 10)
  call same('new values arrive', x%v, [10, 20, 30, 40])
  call reset()
  x(2:4) = x(1:3)
  call same('values are read before finalization', x%v, [1, 1, 2, 3])
  call holds('overlapping section is finalized', finals == 3 .and. final_sum == 9)
  call reset()
  x([4, 1]) = y(1:2)
  call same('vector subscript', x%v, [20, 2, 3, 10])
  call reset()
  z = y
  call holds('nothing to finalize when unallocated', finals == 0)
  z = y(1:2)
  call holds('finalized once on reallocation', finals == 4 .and. final_sum == 100)
  call reset()
  x%v = y%v
  call holds('component assignment does not finalize', finals == 0)

  m%v = [1, 2, 3, 4]
  m(2:4) = m(1:3)
  call same('elemental defined assignment with overlap', m%v, [1, 201, 302, 403])
  m%v = [1, 2, 3, 4]
  m = m(1)
  call same('elemental defined assignment from an element', m%v, [101, 201, 301, 401])
  m%v = [1, 2, 3, 4]
  where (m%v > 2) m = m(4:1:-1)
  call same('defined assignment under a mask', m%v, [1, 2, 302, 401])
  w%inner%v = [1, 2]
  u%inner%v = [5, 6]
  u%plain = [7, 8]
  w = u
  call same('defined assignment of a component', [w%inner%v, w%plain], [105, 206, 7, 8])
  r%v = [1, 2, 3, 4]
  r = r
  call same('right-hand side is passed as a copy', r%v, [4, 3, 2, 1])

  do i = 1, 3
    allocate (d(i)%v(i), source=i)
  end do
  d = d(3:1:-1)
  call same('deep reversal', [d(1)%v, d(2)%v, d(3)%v], [3, 3, 3, 2, 2, 1])
  d = d(2)
  d(1)%v(1) = 0
  call same('deep broadcast', [d(1)%v, d(2)%v, d(3)%v], [0, 2, 2, 2, 2, 2])
  call finish()
contains
  subroutine reset()
    integer :: k
    do k = 1, 4
      x(k)%v = k
      y(k)%v = 10*k
    end do
    finals = 0
    final_sum = 0
  end subroutine reset
end program final_and_defined
