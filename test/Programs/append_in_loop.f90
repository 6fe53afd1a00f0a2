! Temporaries made inside a long loop have to be released in every iteration.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program append_in_loop
  use checks
  implicit none
  character(:), allocatable :: text
  integer :: a(2000), i, n

  n = 2000 + command_argument_count()
  call ramp(a)
  do i = 1, 20001
    a(1:n) = a(n:1:-1)
  end do
  call holds('many reversals', a(1) == 2000 .and. a(2000) == 1)
  text = ''
  do i = 1, 5*n
    text = text//achar(48 + mod(i, 10))//','
  end do
  call holds('many appends', len(text) == 20000 .and. text(19997:) == '9,0,')
  call grow_until(10*n)
  call holds('appends in a loop with an exit', len(text) == 20000 .and. text(19999:) == 'xy')
  call finish()
contains
  subroutine grow_until(limit)
    integer, intent(in) :: limit
    text = ''
    do
      text = text//'xy'
      if (len(text) >= limit) exit
    end do
  end subroutine grow_until
end program append_in_loop
