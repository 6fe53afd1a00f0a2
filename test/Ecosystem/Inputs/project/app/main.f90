program main
  use iso_fortran_env, only: compiler_options
  use kinds
  use solver
  implicit none
  real(dp) :: x(10), total
  integer :: i, threads
  x = [(i, i=1, 10)]
  call shift(x)
  call add_up(x, total, threads)
  print '(a, i0, a, i0, a)', 'total ', nint(total), ' on ', threads, ' threads'
  print '(a)', compiler_options()
end program main
