! Records and strings get the views and the plans that numbers do, with no allocation.
!
! RUN: %spruce_counting_allocations -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'allocations.inc'
include 'checks.inc'

module elements
  use allocations
  use checks
  implicit none
  type item
    real(8) :: weight
    integer :: id
  end type item
contains
  subroutine expect(label, good)
    character(*), intent(in) :: label
    logical, intent(in) :: good
    call expect_allocations(label, 0)
    call holds(label, good)
    call start_counting()
  end subroutine expect

  subroutine records(a, b, square, n)
    integer, intent(in) :: n
    type(item) :: a(n), b(n), square(60, 60)
    type(item), parameter :: none = item(0, 0)
    integer :: i, j
    call start_counting()
    a(:n/2) = pack(b, mod(b%id, 2) == 0)
    call expect('PACK', a(1)%id == 2 .and. a(n/2)%id == n)
    a = unpack(b, b%id > 10, none)
    call expect('UNPACK', a(10)%id == 0 .and. a(n)%id == n - 10)
    a = eoshift(b, 2, none)
    call expect('EOSHIFT', a(1)%id == 3 .and. a(n - 1)%id == 0)
    a = merge(b, none, b%id > 5)
    call expect('MERGE', a(5)%id == 0 .and. a(6)%id == 6)
    a = [b(3:), none, b(1)]
    call expect('a constructor', a(1)%id == 3 .and. a(n - 1)%id == 0 .and. a(n)%id == 1)
    a = a(n:1:-1)
    call expect('a reversal', a(1)%id == 1 .and. a(n)%id == 3)
    b = cshift(b, -3)
    call expect('a rotation', b(1)%id == n - 2 .and. b(4)%id == 1)
    square = spread(b(4:63), 2, 60)
    call expect('SPREAD', square(7, 9)%id == 7)
    square = transpose(square)
    call expect('a transposition', square(7, 9)%id == 9)
    forall (i = 1:60, j = 1:60, i > j) square(i, j) = square(j, i)
    call expect('a triangle', square(9, 7)%id == 9 .and. square(7, 9)%id == 9)
    a(1) = transfer(transfer(b(5), [0]), none)
    call expect('TRANSFER', a(1)%id == 2)
  end subroutine records

  subroutine strings(a, b, n)
    integer, intent(in) :: n
    character(6) :: a(n), b(n)
    integer :: words(2), place
    call start_counting()
    a(:1) = pack(b, b == '12')
    call expect('PACK of strings', a(1) == '12')
    a = eoshift(b, -1)
    call expect('EOSHIFT of strings', a(1) == ' ' .and. a(3) == '2')
    a = b(:)(1:1)//'-'//adjustr(b(:)(1:3))
    call expect('ADJUSTR', a(7) == '7-  7' .and. a(123) == '1-123')
    place = findloc(b, '345', 1)
    call expect('FINDLOC', place == 345)
    words = transfer(b(1234)//'ab', words)
    call expect('TRANSFER of a string', transfer(words(1), 'abcd') == '1234')
  end subroutine strings
end module elements

program allocations_elements
  use elements
  implicit none
  type(item), allocatable :: a(:), b(:), square(:, :)
  character(6), allocatable :: names(:), numbers(:)
  integer, volatile :: n = 5000
  integer :: i
  allocate (a(n), square(60, 60), names(n), numbers(n))
  b = [(item(i, i), i = 1, n)]
  write (numbers, '(i0)') (i, i = 1, n)
  call records(a, b, square, size(a))
  call strings(names, numbers, size(a))
  call finish()
end program allocations_elements
