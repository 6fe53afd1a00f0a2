! Structures and deferred-length strings allocate only what they keep.
!
! RUN: %spruce_counting_allocations -O2 %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'allocations.inc'
include 'checks.inc'

module records
  implicit none
  type bag
    integer :: n = 7
    integer, allocatable :: v(:), unused(:)
  end type bag
  type ring
    type(ring), pointer :: next => null()
  end type ring
  type(bag) :: one
  type(bag), allocatable :: a(:), b(:)
  type(ring), pointer :: node
  character(:), allocatable :: line, word
end module records

program main
  use allocations
  use checks
  use records
  implicit none
  integer :: n, i, at(4)

  n = 5 + command_argument_count()
  one%v = [(i, i=1, n)]
  line = '  key = value  '
  call start_counting()
  do i = 1, 2
    allocate (a(n))
    call expect_allocations('ALLOCATE', 1)
    a(1) = one
    call expect_allocations('a scalar', 1)
    a(2:) = a(:n - 1)
    call expect_allocations('overlapping sections', 1)
    allocate (b, source=a)
    call expect_allocations('SOURCE', 3)
    call move_alloc(b, a)
    call expect_allocations('MOVE_ALLOC', 0)
    b = a(2:3)
    call expect_allocations('reallocation', 2)
    call same('values', [b%n, b(1)%v], [7, 7, 1, 2, 3, 4, 5])
    deallocate (a, b)
    call start_counting()
  end do

  at = [index(line, '='), scan(line, 'aeiou'), verify(line, ' '), len_trim(line)]
  call expect_allocations('searches', 0)
  word = trim(adjustl(line(at(1) + 1:)))//repeat('!', n)
  call expect_allocations('a new string', 1)
  word = adjustl(word(2:))//'?'
  call expect_allocations('a string of the same length', 0)
  call holds('strings', word == 'alue!!!!!?' .and. all(at == [7, 4, 3, 13]))

  ! The pointer that is deallocated lies in its own target.
  do i = 1, n
    allocate (node)
    node%next => node
    call free_next(node)
  end do
  call expect_allocations('rings', n)
  call finish()
contains
  subroutine free_next(from)
    type(ring), pointer :: from
    deallocate (from%next)
  end subroutine free_next
end program main
