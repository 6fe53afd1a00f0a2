! The last item of an implied DO needs cleaning up, in a statement that handles errors.
!
! RUN: spruce -O0 -I %inputs %s && valgrind -q --leak-check=full --error-exitcode=1 ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module results
  implicit none
  integer :: calls = 0
  type finalized
    integer :: n
  contains
    final :: destroy
  end type finalized
contains
  subroutine destroy(x)
    type(finalized), intent(inout) :: x
    x%n = -1
  end subroutine destroy

  type(finalized) function record(k)
    integer, intent(in) :: k
    record%n = k
  end function record

  function letters(k)
    integer, intent(in) :: k
    character(:), allocatable :: letters
    letters = repeat(achar(96 + k), k)
    calls = calls + 1
  end function letters

  function numbers(k)
    integer, intent(in) :: k
    integer, allocatable :: numbers(:)
    numbers = spread(k, 1, k)
  end function numbers
end module results

program implied_do
  use checks
  use results
  implicit none
  character(20) :: line
  integer :: i, j, status, a(3)

  write (line, '(*(g0))', iostat=status) (i, letters(i), i=1, 3), '.'
  call holds(line, status == 0 .and. line == '1a2bb3ccc.')
  write (line, '(*(i1))', err=10) ((numbers(j), j=1, i), numbers(1), i=1, 2)
  call holds(line, line == '111221')
  write (line, '(*(i1))', iostat=status) (record(i), i=1, 3)
  call holds(line, status == 0 .and. line == '123')
  read (line, '(3i1)', end=10) (a(len(letters(i))), i=3, 1, -1)
  call same('input', a, [3, 2, 1])
  read (line, '(3i1)', iostat=status) (a(numbers(1) + i), i=0, 2)
  call same('vector subscript', a, [1, 2, 3])

  calls = 0
  write (line(:4), '(*(a))', iostat=status) (letters(i), i=1, 9)
  call holds('an error ends the loop', status > 0 .and. calls == 3)
  call finish()
10 continue
end program implied_do
