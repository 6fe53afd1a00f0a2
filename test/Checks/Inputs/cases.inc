module cases
contains
  integer function case_number()
    character(8) :: word
    call get_command_argument(1, word)
    read (word, *) case_number
  end function case_number

  ! A number that the optimizer cannot know.
  integer function hidden(n)
    integer, intent(in) :: n
    hidden = n + command_argument_count() - 1
  end function hidden
end module cases
