! Errors reach IOSTAT=, ERR= and IOMSG=, and leave the unit fit for use. OPEN and INQUIRE.
!
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program connections
  use checks
  use iso_fortran_env
  implicit none
  character(120) :: m = ''
  character(12) :: bad = 'bad', direct = 'direct', text
  integer :: s, u, n, zero = 0

  open (20, file='missing/x', iostat=s, iomsg=m)
  call holds(m, m == "Cannot open file 'missing/x': No such file or directory"); call fails('no folder')
  open (20, file='absent', status='old', iostat=s, iomsg=m); call fails('old')
  open (20, file='absent', action='read', iostat=s, iomsg=m); call fails('read of none')
  open (20, file='.', action='read', iostat=s, iomsg=m); call fails('folder')
  open (20, file='x', status=bad, iostat=s, iomsg=m); call fails('status')
  open (20, file='x', form=bad, iostat=s, iomsg=m); call fails('form')
  open (20, file='x', access=direct, iostat=s, iomsg=m); call fails('no RECL')
  open (20, file='x', access=direct, recl=zero, iostat=s, iomsg=m); call fails('zero RECL')
  open (zero - 3, file='x', iostat=s, iomsg=m); call fails('negative unit')
  write (zero - 3, *, iostat=s, iomsg=m) 1; call fails('write to negative unit')
  write (2_8**40 + zero, *, iostat=s, iomsg=m) 1; call fails('huge unit')
  backspace (21, iostat=s, iomsg=m); call fails('backspace of none')
  flush (21, iostat=s, iomsg=m); call fails('flush of none')
  call holds('nothing was opened', .not. (is_open(20) .or. exists('x') .or. exists('absent')))

  open (20, file='first', action='write')
  open (21, file='first', status='new', iostat=s, iomsg=m); call fails('new')
  open (20, access='stream', iostat=s, iomsg=m); call fails('changed access')
  read (20, *, iostat=s, iomsg=m) n; call fails('read of write-only')
  write (20, iostat=s, iomsg=m) 1; call fails('unformatted')
  write (20, '(i1)', rec=1, iostat=s, iomsg=m) 1; call fails('REC=')
  write (20, '(i1)', pos=1, iostat=s, iomsg=m) 1; call fails('POS=')
  write (20, '(i1)', advance=bad, iostat=s, iomsg=m) 1; call fails('ADVANCE=')
  write (20, bad, iostat=s, iomsg=m) 1; call fails('format')
  text = '(*(1x))'
  write (20, text, iostat=s, iomsg=m) 1; call fails('endless format')
  text = '(i3)'
  write (20, text, iostat=s, iomsg=m) 1.5; call fails('type')
  close (20, status=bad, iostat=s, iomsg=m); call fails('close status')
  write (20, *) 42, recursive_write()
  endfile (20)
  write (20, *, iostat=s, iomsg=m) 1; call fails('after endfile')

  ! Another file brings its own properties.
  open (20, file='second', access='direct', form='formatted', recl=4, sign='plus', action='readwrite')
  write (20, '(i4)', rec=2) 1, 2
  read (20, '(a)', rec=3) text
  call holds('direct', text == '  +2')
  read (20, '(i4)', rec=4, iostat=s, iomsg=m) n; call fails('past the last record')
  read (20, '(i4)', rec=3, iostat=s, iomsg=m) n, n; call fails('into a record past the last')
  read (20, '(i4)', rec=zero, iostat=s, iomsg=m) n; call fails('record zero')
  read (20, '(i4)', rec=huge(1_8), iostat=s, iomsg=m) n; call fails('huge record')
  read (20, '(i4)', iostat=s, iomsg=m) n; call fails('no REC=')
  write (20, '(i5)', rec=1, iostat=s, iomsg=m) 1; call fails('long record')
  rewind (20, iostat=s, iomsg=m); call fails('rewind')
  backspace (20, iostat=s, iomsg=m); call fails('backspace')
  endfile (20, iostat=s, iomsg=m); call fails('endfile')
  open (20, file='./first', action='read')
  call describes(20, 'SEQUENTIAL READ FORMATTED NULL POINT NONE YES ASIS PROCESSOR_DEFINED PROCESSOR_DEFINED NO NO')
  write (20, *, iostat=s, iomsg=m) 1; call fails('write of read-only')
  read (20, *) n
  call holds('first file', n == 42)
  open (20, blank='zero', decimal='comma', delim='quote', pad='no', round='up', sign='suppress')
  call describes(20, 'SEQUENTIAL READ FORMATTED ZERO COMMA QUOTE NO APPEND UP SUPPRESS NO NO')
  inquire (file='first', number=n)
  call holds('another name of the file', n == 20)
  close (20, status='delete')
  call holds('deleted', .not. exists('first'))
  call describes(20, repeat('UNDEFINED ', 10)//'UNKNOWN UNKNOWN')

  open (newunit=u, status='scratch', access='direct', recl=8)
  call describes(u, 'DIRECT READWRITE UNFORMATTED'//repeat(' UNDEFINED', 7)//' NO YES')
  write (u, rec=2) 1
  inquire (u, nextrec=n, size=s)
  call same('NEXTREC and SIZE', [n, s], [3, 16])
  read (u, rec=3, iostat=s, iomsg=m); call fails('no such record')
  read (u, rec=2, iostat=s, iomsg=m) n, n, n; call fails('read past the record')
  write (u, rec=1, iostat=s, iomsg=m) n, n, n; call fails('write past the record')
  close (u, status='keep', iostat=s, iomsg=m); call fails('keep scratch')
  close (u)
  read (u, *, iostat=s, iomsg=m) n; call fails('closed NEWUNIT')

  open (newunit=u, file='/dev/full', action='write')
  write (u, *, iostat=s, iomsg=m) 1; call fails('full device')
  close (u)
  write (text, '(i13)', iostat=s, iomsg=m) 1; call fails('internal record')
  write (text, '(i1)', iostat=s, iomsg=m) 1, 2; call fails('internal file')
  text = 'x'
  read (text, *, err=10) n
  call holds('ERR=', .false.)
10 call finish()
contains
  subroutine fails(label)
    character(*), intent(in) :: label
    call holds(label, s > 0 .and. m /= '')
    m = ''
  end subroutine fails

  integer function recursive_write()
    write (20, *, iostat=s, iomsg=m) 1; call fails('recursive')
    recursive_write = 0
  end function recursive_write

  logical function is_open(unit)
    integer, intent(in) :: unit
    inquire (unit, opened=is_open)
  end function is_open

  logical function exists(name)
    character(*), intent(in) :: name
    inquire (file=name, exist=exists)
  end function exists

  subroutine describes(unit, want)
    integer, intent(in) :: unit
    character(*), intent(in) :: want
    character(20) :: a(12)
    character(200) :: got
    integer :: i
    inquire (unit, access=a(1), action=a(2), form=a(3), blank=a(4), decimal=a(5), delim=a(6), pad=a(7), &
             position=a(8), round=a(9), sign=a(10), stream=a(11), direct=a(12))
    write (got, '(*(a,1x))') (trim(a(i)), i=1, 12)
    call holds(got, got == want)
  end subroutine describes
end program connections
