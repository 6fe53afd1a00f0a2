subroutine add_line(unit) bind(c)
  integer, value :: unit
  print '(a)', 'library'
  write (unit, *) repeat('x', 100)
end subroutine add_line
