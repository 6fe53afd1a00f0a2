! Operands whose shape or length is known to one side of an operation and not to the other.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out
! RUN: spruce -O2 -I %inputs %s && ./a.out
include 'checks.inc'

program operands_of_known_size
  use checks
  implicit none
  integer, allocatable :: grown(:)
  integer :: b(3, 2), lengths(2)
  character(4) :: words(2)

  b = reshape([1, 9, 3, 4, 5, 6], [3, 2]) + command_argument_count()
  grown = [7]
  grown = [grown, int(maxloc(b, kind=2))]
  call same('constructor', grown, [7, 2, 1])
  words = ['abcd', 'ef  ']
  lengths = len_trim('x'//words(:)(2:3))
  call same('concatenation', lengths, [3, 2])
  call finish()
end program operands_of_known_size
