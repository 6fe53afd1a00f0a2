program main
  use middle
  use bystander
  implicit none
  print '(i0)', scaled(3), wrapped(1)
  call watch()
end program
