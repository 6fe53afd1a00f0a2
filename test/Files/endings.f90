! However a program ends, its output arrives.
!
! RUN: spruce -fopenmp %s
! RUN: ./a.out stop 2>&1 | FileCheck --check-prefixes=CHECK,STOP %s && grep 'no advance' log
! RUN: not --crash ./a.out input 2>&1 | FileCheck --check-prefixes=CHECK,INPUT %s && grep 'no advance' log
! RUN: not --crash ./a.out other 2>&1 | FileCheck --check-prefix=OTHER %s && grep 'no advance' log
! RUN: ./a.out threads | grep -c '^1 2 3$' | grep -x 4000
! CHECK: before
! STOP:  STOP: done
! INPUT: fatal Fortran runtime error({{.*}}endings.f90:25): Bad INTEGER input 'input'
! OTHER: before
program endings
  implicit none
  character(8) :: mode
  integer :: n, u

  call get_command_argument(1, mode)
  print *, 'before'
  open (10, file='log', status='replace')
  write (10, '(a)', advance='no') 'no advance'
  select case (mode)
  case ('stop')
    stop 'done'
  case ('input')
    read (mode, *) n
  case ('other')
    print *, repeat('x', -len_trim(mode))
  case ('threads')
    !$omp parallel do private(u)
    do n = 1, 4000
      print '(i1,2i2)', 1, 2, 3
      if (mod(n, 20) > 0) cycle
      open (newunit=u, status='scratch')
      write (u, *) n
      close (u)
    end do
  end select
end program endings
