! Keys built in a deferred-length string from TRIMmed components, and compared with a concatenation.
include '../harness.inc'

module trim_concatenate_m
  use harness
  implicit none
  type :: record
    character(16) :: group, name
  end type record
contains
  subroutine search(table, wanted, key, matches, letters)
    type(record), intent(in) :: table(:), wanted
    character(:), allocatable, intent(inout) :: key
    integer, intent(out) :: matches, letters
    integer :: i
#ifdef HAND
    character(33) :: goal
    integer :: p, q
    p = len_trim(wanted%group)
    goal(1:p) = wanted%group(1:p)
    goal(p+1:p+1) = ':'
    goal(p+2:) = wanted%name
#endif
    matches = 0
    letters = 0
    do i = 1, size(table)
#ifdef HAND
      p = len_trim(table(i)%group)
      q = len_trim(table(i)%name)
      if (len(key) /= p + q + 1) then
        deallocate (key)
        allocate (character(p + q + 1) :: key)
      end if
      key(1:p) = table(i)%group(1:p)
      key(p+1:p+1) = ':'
      key(p+2:) = table(i)%name(1:q)
      if (key == goal) matches = matches + 1
#else
      key = trim(table(i)%group)//':'//trim(table(i)%name)
      if (key == trim(wanted%group)//':'//wanted%name) matches = matches + 1
#endif
      letters = letters + len(key)
    end do
  end subroutine search
end module trim_concatenate_m

program trim_concatenate
  use trim_concatenate_m
  implicit none
  type(record), allocatable :: table(:)
  character(:), allocatable :: key
  integer :: i, matches, letters
  integer :: rep

  allocate (table(hidden(400)))
  key = ''
  do i = 1, size(table)
    table(i)%group = repeat(achar(97 + mod(i, 5)), 4 + mod(i/8, 9))
    table(i)%name = repeat(achar(65 + mod(i, 3)), 3 + mod(i/16, 11))
  end do

  call start_clock()
  do rep = 1, hidden(4700)
    call search(table, table(1 + mod(rep, 400)), key, matches, letters)
    call absorb(matches + letters)
  end do
  call stop_clock()

  call absorb(len(key))
  call report()
end program trim_concatenate
