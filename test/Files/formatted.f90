! Edit descriptors, and positions within and among formatted records.
!
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program formatted
  use checks
  use iso_fortran_env
  use ieee_arithmetic
  implicit none
  character(60) :: line, lines(4)
  character(3) :: piece
  integer :: u, s, n, k

  call writes('f5.2', 0.125d0, ' 0.12')
  call writes('rc,f5.2', 0.125d0, ' 0.13')
  call writes('ru,f5.2', 1d-9, ' 0.01')
  call writes('rd,f4.2', -0.991d0, '****')
  call writes('rz,f4.2', -0.999d0, '-.99')
  call writes('f0.0', 0.3d0, '0.')
  call writes('sp,2p,dc,f0.1', 9.9996d0, '+1000,0')
  call writes('e11.3', 9.9996d0, '  0.100E+02')
  call writes('e11.3', 1d-200, '  0.100-199')
  call writes('e9.3e1', 1d20, '*********')
  call writes('2p,d11.3', 1234.5d0, '  12.34D+02')
  call writes('-1p,e11.3e3', 1234.5d0, ' 0.012E+005')
  call writes('es10.2e0', -0d0, '  -0.00E+0')
  call writes('en12.2', 999.996d0, '    1.00E+03')
  call writes('en12.2', 0.0123d0, '   12.30E-03')
  call writes('g10.3', 0.09996d0, ' 0.100    ')
  call writes('g10.3', 999.6d0, ' 0.100E+04')
  call writes('1p,g10.3', 0d0, '  0.00    ')
  call writes('g0', 0.1d0, '.1')
  call writes('g0.3', 1d-3, '.100E-2')
  call writes('ex0.0', 1.5d0, '0X1.8P+0')
  call writes('ex14.2e2', -0.1d0, '   -0X1.9AP-04')
  call writes('f4.1', ieee_value(1d0, ieee_quiet_nan), ' NaN')
  call writes('f9.1', ieee_value(1d0, ieee_negative_inf), '-Infinity')
  call writes('z16', 1d0, '3FF0000000000000')
  call reads('f5.2', '12345', 123.45d0)
  call reads('bz,f5.1', ' 1 2 ', 102d0)
  call reads('2p,f5.0', '1 5', 0.15d0)
  call reads('2p,e8.0', '-1.5+2', -150d0)
  call reads('f9.0', '1d1,7', 10d0)
  call reads('ru,f30.0', '1.00000000000000000001', nearest(1d0, 1d0))
  call reads('f30.0', '9007199254740993', 2d0**53)
  call reads('f30.0', '9007199254740995', 2d0**53 + 4)
  call reads('f30.0', '9007199254740993.001', 2d0**53 + 2)
  call reads('f30.0', '-.99999999999999999', -1d0)
  call reads('ex12.0', '0x1.8P+1', 3d0)
  call reads('f4.0', '', 0d0)

  write (line, '(i4.3,i2.0,i1,sp,i0,b4,o3.3,z0,l2,a3,a1,3h''ab,''c''''d'')') -7, 0, 10, 5, 5, 8, -1_1, .true., 'x', 'yz'
  call holds(line, line == "-007  *+5 101010FF T  xy'abc'd")
  write (line, '(a,t2,a,tr3,a,tl9,a,5x)') 'abc', 'X', 'Y', 'Z'
  call holds(line, line == 'ZXc  Y')
  write (lines, '(i1,2(1x,i1):"|"/)') 1, 2, 3, 4, 5
  call holds('reversion', lines(1) == '1 2 3|' .and. lines(2) == '' .and. lines(3) == ' 4 5')

  open (newunit=u, file='text', status='replace')
  write (u, '(a,1x)', advance='no') 'ab'
  write (u, '(t2,a,$)') 'cd'
  write (u, '(a)') 'e', 'second'
  write (u, '(a)', advance='no') 'third'
  rewind (u)
  read (u, '(a)', advance='no') piece
  read (u, '(a)', advance='no', size=n, iostat=s) line
  call holds('pieces', piece == 'ab' .and. line == ' cde' .and. n == 4 .and. s == iostat_eor)
  read (u, '(/a)') line
  read (u, *, iostat=s)
  call holds('last record', line == 'third' .and. s == iostat_end)
  do k = 1, 3
    backspace (u)
  end do
  read (u, '(a)', advance='no') piece
  write (u, '(a)') 'ular'
  call holds('truncated', contents() == 'ab  cde'//new_line('a')//'secular'//new_line('a'))

  open (newunit=u, file='text', access='stream', form='formatted', status='replace')
  write (u, '(a)') 'one'//new_line('a')//'two'//achar(13)
  inquire (u, pos=n)
  write (u, '(a)', advance='no') 'three'
  write (u, '(a)', pos=n + 1, advance='no') 'H'
  read (u, '(a)', pos=5) line
  read (u, '(a)', advance='no') piece
  inquire (u, pos=k)
  call holds('stream', line == 'two' .and. piece == 'tHr' .and. n == 10 .and. k == 13)
  call holds('no newline', len(contents()) == 14)
  call finish()
contains
  subroutine writes(format, x, want)
    character(*), intent(in) :: format, want
    real(8), intent(in) :: x
    write (line, '('//format//',"|")') x
    call holds(format//' gave '//line, line == want//'|')
  end subroutine writes

  subroutine reads(format, text, want)
    character(*), intent(in) :: format, text
    real(8), intent(in) :: want
    real(8) :: x
    line = text
    read (line, '('//format//')') x
    call holds(format//' of '//text, x == want)
  end subroutine reads

  function contents()
    character(:), allocatable :: contents
    integer :: bytes
    close (u)
    open (newunit=u, file='text', access='stream')
    inquire (u, size=bytes)
    allocate (character(bytes) :: contents)
    read (u) contents
    close (u)
  end function contents
end program formatted
