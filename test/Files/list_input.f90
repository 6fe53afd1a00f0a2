! The forms of list-directed and namelist input, and what is wrong in them. Last, random input.
!
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program list_input
  use checks
  use iso_fortran_env
  implicit none
  type part
    integer :: k(-1:1)
    character(4) :: s
  end type part
  type, extends(part) :: whole
    type(part) :: p(2)
  end type whole
  integer :: n, a(4), m(2, 0:2), status
  real :: x
  complex :: z
  logical :: l(2), t
  character(6) :: c, cs(2)
  type(whole) :: w(2)
  namelist /g/ n, a, m, x, z, l, t, c, cs, w
  character(200) :: message
  character(24), parameter :: wrong(*) = [character(24) :: &
    'a(k)=1', 'a()=1', 'a(0)=1', 'a(5)=1', 'a(1,1)=1', 'a(1:5)=1', 'a(::0)=1', 'a(1:k)=1', 'a(1=1', 'a(-)=1', &
    'a(1.5)=1', 'm(1)=1', 'm(1,k)=1', 'n(1)=1', 'n%k=1', 'w%q=1', 'w%k=1', 'w(1)%=1', 'c(0:1)="a"', 'c(k:)="a"', &
    'c(2:9)="a"', 'c(2)="a"', 'nn=1', 'a=1 nn=1', 'n 1', 'n=1 2', 'n=2*1', 'n=0*1', 'n=1.5', 'n=x', 'n=-', &
    'n="1"', 'n=99999999999', 'x=1e', 'x=.', 'x=1.2.3', 'z=1', 'z=(1,', 'z=(1 2)', 'l=1', 'c="a"b', '=1', &
    'a=1 2 3 4 5', 'n=1 &h']
  integer :: i

  call given('a=1,,2*3')
  call same('null and repeat', a, [1, 0, 3, 3])
  call given('a(4:1:-2)=1 2 A( 1 )=+3')
  call same('section', a, [3, 2, 0, 1])
  call given('m(2,1)=1 2 3 m(1,:1)=2*4')
  call same('sequence', reshape(m, [6]), [4, 0, 4, 1, 2, 3])
  call given('a=2* 5 n=3.0')
  call same('repeated null', [a, n], [0, 0, 5, 0, 3])
  call given('l=t t=.true. z%im=2 c(2:3)="xyz" cs(:)(2:2)=''a'' "b"')
  call holds('logical before name', l(1) .and. .not. l(2) .and. t)
  call holds('parts', z == (0, 2) .and. c == '.xy...' .and. all(cs == ['.a....', '.b....']))
  call given('w%k(1)=1 2 w(2)%p(2)=3 4 5 "s" w(1)%part%k(-1)=6 7')
  call same('components', [w(1)%k, w(2)%k, w(2)%p(2)%k], [6, 7, 1, 0, 0, 2, 3, 4, 5])
  call several_records()

  do i = 1, size(wrong)
    call try('&g '//wrong(i)//' /')
    call holds(wrong(i), status > 0 .and. message /= '')
  end do
  call try('&g a(k)=1 /')
  call holds(message, message == 'Bad subscript of a in namelist group g' .and. all(a == 0))
  call try('&g n=1')
  call holds('no slash', status == iostat_end)
  call try('&gg n=1 /')
  call holds('no group', status == iostat_end .and. n == 0)

  a = 9
  message = ', 2*1/ 4'
  read (message, *) a
  call same('list', a, [9, 1, 1, 9])
  call random_input()
  call finish()
contains
  subroutine try(text)
    character(*), intent(in) :: text
    n = 0; a = 0; m = 0; x = 0; z = 0; l = .false.; t = .false.; c = '......'; cs = c
    w = whole(0, '', part(0, ''))
    message = ''
    read (text, g, iostat=status, iomsg=message)
  end subroutine try

  subroutine given(text)
    character(*), intent(in) :: text
    call try('&g '//text//'/')
    call holds(text//' '//message, status == 0)
  end subroutine given

  subroutine several_records()
    character(30) :: lines(9)
    lines = [character(30) :: 'It''s a title ! &g', '&other c="&g n=1 /" /', '$G a = 7, ! comment, 1', '8 l = T', &
             't', '= T z = (1,', '2) c = "abc', '" n = 4', '$end']
    call given('')
    read (lines, g)
    call holds('records', all(a == [7, 8, 0, 0]) .and. l(1) .and. .not. l(2) .and. t .and. z == (1, 2) .and. n == 4)
  end subroutine several_records

  ! Each statement must come back, and must not store outside its variables.
  subroutine random_input()
    character(10), parameter :: pieces(*) = [character(10) :: 'n', 'a', 'm', 'x', 'z', 'l', 't', 'c', 'cs', 'w', &
      '%k', '%s', '%p', '%re', '=', '=', '=', '=', '(', '(', ')', ')', '(1)', '(2,1)', ':', ',', ',', ';', '*', '2*', &
      '1', '2', '0', '-', '.', 'e', '9999999999', '"', '''', '"s"', '!', '&', '/', 'nan', '0x', 'p', '', '', '']
    character(24) :: lines(3)
    integer(8) :: seed
    integer :: k, j, u, accepted
    seed = 1
    accepted = 0
    open (newunit=u, status='scratch')
    do k = 1, 10000
      lines = ['&g,', '   ', '/  ']
      do j = 1, mod(k, 12)
        seed = mod(48271*seed, 2147483647_8)
        lines(1 + j/8) = trim(lines(1 + j/8))//repeat(' ', merge(1, 0, mod(seed/64, 5_8) == 0)) &
                         //pieces(1 + mod(seed, int(size(pieces), 8)))
      end do
      read (lines, g, iostat=status)
      if (status == 0) accepted = accepted + 1
      rewind (u)
      write (u, '(a)') trim(lines(1)(4:)), trim(lines(2))
      rewind (u)
      read (u, *, iostat=status) c, z, a, x, l
      write (message, '('//lines(1)(4:)//')', iostat=status) 1.5
    end do
    call holds('some random input is good', accepted > 100 .and. accepted < 9000)
  end subroutine random_input
end program list_input
