! EXECUTE_COMMAND_LINE.
!
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program commands
  use checks
  implicit none
  integer :: status, u, n
  integer(2) :: error
  character(30) :: message

  message = 'kept'
  call execute_command_line('exit 3', exitstat=status, cmdstat=error, cmdmsg=message)
  call holds('a status is no error', status == 3 .and. error == 0 .and. message == 'kept')
  call execute_command_line('false')
  call execute_command_line('')
  call execute_command_line('kill -9 $$', exitstat=status, cmdstat=error)
  call holds('signal', status == 9 .and. error == 0)
  call execute_command_line('./absent 2>/dev/null', exitstat=status, cmdstat=error, cmdmsg=message)
  call holds('not found', status == 127 .and. error > 0 .and. message == 'Invalid command line')
  call execute_command_line('/dev/null 2>/dev/null', exitstat=status, cmdstat=error)
  call holds('not executable', status == 126 .and. error > 0)

  open (newunit=u, file='shared', status='replace')
  write (u, *) 1
  call execute_command_line('grep -q 1 shared && echo 2 >> shared && mkfifo pipe', exitstat=status)
  rewind (u)
  read (u, *) n, n
  call holds('output is flushed first', status == 0 .and. n == 2)

  ! This command cannot end before the pipe is opened.
  status = -1
  call execute_command_line('echo "5 $0" ''"'' > pipe', wait=.false., exitstat=status, cmdstat=error)
  open (newunit=u, file='pipe', action='read')
  read (u, *) n
  call holds('background', n == 5 .and. status == -1 .and. error == 0)
  call finish()
end program commands
