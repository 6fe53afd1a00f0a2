! WHERE with a right side that reads the left side through a vector subscript.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out
! RUN: spruce -O2 -I %inputs %s && ./a.out
include 'checks.inc'

program where_vector_subscript
  use checks
  implicit none
  character(2) :: words(4)
  integer :: numbers(4), from(4)
  logical :: chosen(4)

  from = [2, 2, 1, 2] + command_argument_count()
  chosen = [.true., .true., .true., .false.]
  words = ['aa', 'bb', 'cc', 'dd']
  numbers = [1, 2, 3, 4]
  call gather(words, numbers)
  call holds('strings', all(words == ['bb', 'bb', 'aa', 'dd']))
  call same('integers', numbers, [2, 2, 1, 4])
  call finish()

contains

  subroutine gather(w, n)
    character(*) :: w(:)
    integer :: n(:)
    where (chosen) w = w(from)
    where (chosen) n = n(from)
  end subroutine gather
end program where_vector_subscript
