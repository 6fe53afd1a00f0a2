! Unformatted files are gfortran's byte for byte, subrecords included, and each reads the other's.
!
! RUN: spruce -O1 -I %inputs %s -o own && mkdir gnu
! RUN: cd gnu && gfortran -fmax-subrecord-length=10 -I %inputs %s && ./a.out write | FileCheck %s && cd ..
! RUN: env FORT_MAX_SUBRECORD_LENGTH=10 ./own write | FileCheck %s
! RUN: cmp little gnu/little && cmp big gnu/big
! RUN: cd gnu && ../own read | FileCheck %s && cd ..
! RUN: ./own write | FileCheck %s && ./gnu/a.out read | FileCheck %s
! RUN: ./own corrupt | FileCheck %s
! RUN: ./own huge | FileCheck %s
! RUN: ./own send | ./own receive | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program unformatted
  use checks
  use iso_fortran_env
  implicit none
  type padded
    integer(1) :: small
    real(8) :: x
    character(3) :: s
    logical(2) :: l
  end type padded
  character(8) :: mode
  integer :: u, i, status, got(9), long(50000)

  call get_command_argument(1, mode)
  select case (mode)
  case ('write')
    call write_file('little')
    call write_file('big')
  case ('read')
    call read_file('little')
    call read_file('big')
  case ('corrupt')
    call refused('short data', [8, 1])
    call refused('other last marker', [4, 1, 8])
    call refused('missing subrecord', [-4, 1, 4])
    call refused('huge marker', [-huge(1) - 1, 1, 4])
  case ('huge')
    call huge_records()
  case ('send')
    open (newunit=u, file='/dev/stdout', form='unformatted', action='write')
    write (u) (i, i=1, size(long))
    write (u) (-i, i=1, size(long))
    stop
  case ('receive')
    open (newunit=u, file='/dev/stdin', form='unformatted', action='read')
    read (u) got
    read (u) long
    call same('pipe', [got, long], [(i, i=1, 9), (-i, i=1, size(long))])
  end select
  call finish()
contains
  subroutine write_file(order)
    character(*), intent(in) :: order
    open (newunit=u, file=order, form='unformatted', convert=order//'_endian', status='replace')
    write (u) [(i, i=1, 9)]
    write (u)
    write (u) (10*i, i=1, 5)
    write (u) [(99, i=1, 9)]
    close (u)
    open (newunit=u, file=order, form='unformatted', convert=order//'_endian', position='append')
    backspace (u)
    write (u) padded(1, 2.5d0, 'abc', .true.), (1., 2.), 4_'w'
    close (u)
  end subroutine write_file

  subroutine read_file(order)
    character(*), intent(in) :: order
    type(padded) :: p
    complex :: z
    ! gfortran swaps bytes beyond a wide string that it reads.
    character(kind=4) :: wide(8)
    open (newunit=u, file=order, form='unformatted', convert=order//'_endian', status='old')
    read (u) got(1)
    read (u)
    read (u) got(9:1:-2)
    call same('after a partial read', got(1:9:2), [50, 40, 30, 20, 10])
    read (u) p, z, wide(1)
    call holds('mixed', p%small == 1 .and. p%x == 2.5d0 .and. p%s == 'abc' .and. logical(p%l) &
               .and. z == (1, 2) .and. wide(1) == 4_'w')
    read (u, iostat=status)
    call holds('end', status == iostat_end)
    do i = 1, 5
      backspace (u)
    end do
    read (u) (got(i), i=1, 9)
    call same('after BACKSPACE', got, [(i, i=1, 9)])
    read (u)
    read (u, iostat=status) got
    call holds('past the record', status > 0)
    close (u)
  end subroutine read_file

  ! In a sparse file, 3 GB as gfortran writes them, and then as Flang's runtime does.
  subroutine huge_records()
    integer(8), parameter :: bytes = 3000000000_8
    integer, parameter :: first = 2147483639, rest = int(bytes - first), unsigned = int(bytes - 2_8**32)
    open (newunit=u, file='huge', access='stream', status='replace')
    write (u) -first, 1
    write (u, pos=5_8 + first) first, rest
    write (u, pos=13 + bytes) - rest, unsigned, 2
    write (u, pos=21 + 2*bytes) unsigned, 4, 3, 4
    close (u)
    open (newunit=u, file='huge', form='unformatted')
    do i = 1, 3
      read (u) got(i)
    end do
    do i = 4, 6
      backspace (u)
      read (u) got(i)
      backspace (u)
    end do
    call same('huge records', got(:6), [1, 2, 3, 3, 2, 1])
    close (u, status='delete')
  end subroutine huge_records

  subroutine refused(label, words)
    character(*), intent(in) :: label
    integer, intent(in) :: words(:)
    open (newunit=u, file='bad', access='stream', status='replace')
    write (u) words
    open (u, file='other', status='replace')
    open (u, file='bad', form='unformatted')
    read (u, iostat=status) got(1)
    call holds(label, status > 0)
    close (u)
  end subroutine refused
end program unformatted
