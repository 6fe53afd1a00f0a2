! Derived types, as the compiler describes them to the I/O library, and defined I/O.
!
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module types
  implicit none
  type mixed
    integer(2) :: i(2:3, -1:0)
    complex(8) :: z
    character(2, kind=4) :: s(2)
    logical(1) :: l
  end type mixed
  type base
    integer :: n = 0
  contains
    procedure :: put, get, put_bytes, get_bytes
    generic :: write(formatted) => put
    generic :: read(formatted) => get
    generic :: write(unformatted) => put_bytes
    generic :: read(unformatted) => get_bytes
  end type base
  type, extends(base) :: child
  contains
    procedure :: put => put_child
  end type child
  type holder
    integer :: before
    type(base) :: parts(2)
  end type holder
  type plain
    sequence
    integer :: n
  end type plain
contains
  subroutine put(x, unit, kind, values, status, message)
    class(base), intent(in) :: x
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    if (kind(1:2) == 'DT') write (unit, '(a,*(i0))') kind, values
    write (unit, '(t1,"<",i1,">")', iostat=status, iomsg=message) x%n
  end subroutine put

  subroutine put_child(x, unit, kind, values, status, message)
    class(child), intent(in) :: x
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, '(a,dt)', iostat=status) 'child', x%base
    if (x%n == 0) status = 77
    if (x%n == 0) message = 'refused'
  end subroutine put_child

  subroutine get(x, unit, kind, values, status, message)
    class(base), intent(inout) :: x
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    read (unit, '(1x,i1,1x)', iostat=status, iomsg=message) x%n
  end subroutine get

  subroutine put_bytes(x, unit, status, message)
    class(base), intent(in) :: x
    integer, intent(in) :: unit
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, iostat=status) -x%n
  end subroutine put_bytes

  subroutine get_bytes(x, unit, status, message)
    class(base), intent(inout) :: x
    integer, intent(in) :: unit
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    read (unit, iostat=status) x%n
    x%n = 10*x%n
  end subroutine get_bytes

  subroutine put_plain(x, unit, kind, values, status, message)
    type(plain), intent(in) :: x
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, *, iostat=status) kind, x%n
  end subroutine put_plain
end module types

program derived_types
  use checks
  use types
  implicit none
  character(80) :: line, message
  class(base), allocatable :: object
  type(holder) :: h
  integer :: u, status, n
  namelist /g/ h, n

  write (line, *) mixed(reshape([1, 2, 3, 4], [2, 2]), (5, 6), [4_'ab', 4_'cd'], .true.)
  call holds(line, line == ' 1 2 3 4 (5.,6.) abcd T')
  inquire (iolength=n) mixed(0, 0, 4_'', .true.)
  call holds('IOLENGTH', n == 41)

  object = child(3)
  write (line, '(i1,2dt"a""b"(1,-2),i2)') 1, base(2), object, base(4)
  call holds(line, line == '1DTa"b1-2<2>childDT<3> 4')
  write (line, *, iostat=status, iomsg=message) child(0)
  call holds('status', status == 77 .and. message == 'refused')

  h = holder(1, [base(2), base(3)])
  n = 4
  open (newunit=u, status='scratch')
  write (u, g)
  write (u, *) h, n
  rewind (u)
  call clear()
  read (u, g)
  call same('namelist', [h%before, h%parts%n, n], [1, 2, 3, 4])
  call clear()
  read (u, *) h, n
  call same('list', [h%before, h%parts%n, n], [1, 2, 3, 4])
  line = '<'
  read (line(:1), '(dt)', iostat=status) object
  call holds('a child does not advance', is_iostat_eor(status))
  close (u)

  open (newunit=u, status='scratch', form='unformatted')
  write (u) h, n
  rewind (u)
  read (u) h, n
  call same('unformatted', [h%before, h%parts%n, n], [1, -20, -30, 4])

  write (line, *) plain(5)
  call holds(line, line == ' 5')
  call with_interface()
  call finish()
contains
  subroutine clear()
    h = holder(0, base(0))
    n = 0
  end subroutine clear

  subroutine with_interface()
    interface write(formatted)
      procedure put_plain
    end interface
    write (line, *) plain(5)
    call holds(line, line == ' LISTDIRECTED 5')
  end subroutine with_interface
end program derived_types
