program main
  interface
    subroutine add_line(unit) bind(c)
      integer, value :: unit
    end subroutine add_line
  end interface
  character(100) :: word
  print '(a)', 'program'
  open (newunit=i, status='scratch')
  call add_line(i)
  rewind (i)
  read (i, *) word
  print '(a,i0)', 'length ', len_trim(word)
end program main
