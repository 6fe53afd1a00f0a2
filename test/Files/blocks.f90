! From -O1 an implied DO goes in blocks. Files, items and DO variables are as they are item by item,
! wherever the data ends. The files are also gfortran's.
!
! RUN: spruce -O0 -I %inputs %s -o items && spruce -O3 -fspruce-verify-phases -I %inputs %s -o blocks
! RUN: ./items > expected && ./blocks > got && diff expected got && FileCheck %s < got
! RUN: env FORT_MAX_SUBRECORD_LENGTH=1001 ./items > expected
! RUN: env FORT_MAX_SUBRECORD_LENGTH=1001 ./blocks > got && diff expected got
! RUN: mkdir gnu && cd gnu && gfortran -fmax-subrecord-length=1001 -I %inputs %s && ./a.out whole && cd ..
! RUN: cmp native_sequential gnu/native_sequential && cmp swap_sequential gnu/swap_sequential
! RUN: cmp swap_stream gnu/swap_stream
!
! Flang's runtime takes no blocks.
! RUN: spruce -O2 -I %inputs -c %s -o blocks.o && flang blocks.o && ./a.out whole | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program blocks
  use checks
  implicit none
  integer, parameter :: n = 2500
  type point
    integer(2) :: tag
    real(8) :: at(3)
  end type point
  character(*), parameter :: orders(2) = ['native', 'swap  '], accesses(2) = ['sequential', 'stream    ']
  type(point) :: p(n), q(n)
  real :: a(50, 50), b(50, 50)
  complex :: z(n), w(n)
  character(3) :: names(n), words(n)
  character(3000) :: pages(3), leaves(3)
  logical(1) :: marks(n), ticks(n)
  integer :: order(n), places(n), numbers(n), values(n)
  integer :: u, i, j, k, m, status, kind, way, cut

  do i = 1, n
    p(i) = point(i, [i, 2*i, 3*i] + 0.5d0)
    order(i) = 1 + mod(7*i, n)
    names(i) = achar(65 + mod(i, 26))//'bc'
  end do
  a = reshape([(i, i = 1, n)], shape(a))
  z = cmplx(order, -1)
  marks = mod(order, 3) == 0
  numbers = -order
  pages = ['first ', 'second', 'third ']
  m = 50 + min(command_argument_count(), 0)

  do kind = 1, 2
    do way = 1, 2
      open (newunit=u, file=trim(orders(kind))//'_'//trim(accesses(way)), form='unformatted', &
            access=accesses(way), convert=orders(kind), status='replace')
      call write_all()
      rewind (u)
      call read_all()
      close (u)
      if (command_argument_count() > 0) cycle
      do cut = 0, 9000, 391
        call read_short()
      end do
    end do
    if (command_argument_count() == 0) call overrun_direct()
  end do
  call finish()
contains
  subroutine write_all()
    write (u) ((a(i, j), i = 1, m), j = 1, m)
    call holds('variables after a write', i == 51 .and. j == 51)
    write (u, iostat=status) ((a(i, j), j = m, i, -3), i, i = 1, m)
    write (u) (p(i)%tag, (p(i)%at(k), k = 1, 3), z(i), names(i), marks(i), i = 1, n)
    call holds('inner variable', k == 4)
    write (u) (order(i), numbers(order(i)), i = 1, n)
    write (u) (p(i)%at, 2*i + 1, i = n, 1, -2), (a(i, 1), i = m, 1)
    call holds('no trips', i == 50)
    write (u) ((a(i, j), i = 2, m - 47), a(j, m:1:-7), j = 1, m), (p(j)%tag, a(:m - 48, j), j = 1, m)
    write (u) (((numbers(i + m*k + j), i = 1, m), k = 0, m - 11), (a(i, j), i = m, 1), j = 1, 2)
    write (u) (j, (a(i, j), i = 1, j), j = 1, m), (j, a(:j, j), j = 1, m)
    write (u) numbers
    write (u) z(n:1:-2), a(2:49:3, 2:4), a(7:7, :), p%tag, names(::5), pages(::2)(2:)
  end subroutine write_all

  subroutine clear()
    b = 0; w = 0; words = ''; leaves = ''; ticks = .false.; places = 1; values = 0
    q = point(0, 0d0)
  end subroutine clear

  subroutine read_all()
    integer :: rows(50)
    call clear()
    read (u) ((b(i, j), i = 1, m), j = 1, m)
    call holds('nest', all(a == b) .and. i == 51 .and. j == 51)
    b = 0
    read (u, iostat=status) ((b(i, j), j = m, i, -3), rows(i), i = 1, m)
    call holds('triangle', status == 0 .and. all(b(2, 2::3) == a(2, 2::3)) .and. b(3, 2) == 0)
    call same('variable as an item', rows, [(i, i = 1, 50)])
    read (u, iostat=status) (q(i)%tag, (q(i)%at(k), k = 1, 3), w(i), words(i), ticks(i), i = 1, n)
    call holds('mixed', status == 0 .and. all(q%tag == p%tag .and. q%at(3) == p%at(3) .and. w == z) &
               .and. all(words == names .and. (ticks .eqv. marks)))
    read (u) (k, values(k), i = 1, n)
    call same('subscript just read', values, numbers)
    call clear()
    read (u) (q(i)%at, places(i), i = n, 1, -2)
    call holds('array items', all(q(2::2)%at(2) == p(2::2)%at(2)) .and. places(4) == 9 .and. i == 0)
    read (u, iostat=status) ((b(i, j), i = 2, m - 47), b(j, m:1:-7), j = 1, m), &
      (q(j)%tag, b(49:m, j), j = 1, m)
    call holds('sizes known at run time', status == 0 .and. i == 4 .and. all(b(2:3, :) == a(2:3, :)) &
               .and. all(b(:48, 8) == a(:48, 8)) .and. all(b(49:, :) == a(:2, :)) .and. q(50)%tag == 50)
    read (u) (((values(i + m*k + j), i = 1, m), k = 0, m - 11), (b(i, j), i = m, 1), j = 1, 2)
    call holds('long trips', all(values(2:2002) == numbers(2:2002)) .and. i == 50 .and. k == 40)
    call clear()
    k = 3
    read (u) (k, (b(i, j), i = 1, k), j = 1, m), (k, places(:k), j = 1, m)
    call holds('size just read', b(7, 7) == a(7, 7) .and. b(8, 7) == 0 .and. k == 50 &
               .and. places(50) == transfer(a(50, 50), 0))
    read (u) values(order)
    call same('vector subscript', values(order), numbers)
    call clear()
    read (u) w(n:1:-2), b(2:49:3, 2:4), b(7:7, :), q%tag, words(::5), leaves(::2)(2:)
    call holds('sections', all(w(2::2) == z(2::2)) .and. all(w(::2) == 0) .and. all(q%tag == p%tag) &
               .and. all(b(2:49:3, 2:4) == a(2:49:3, 2:4)) .and. all(b(7, :) == a(7, :)) &
               .and. count(b /= 0) == 98 .and. all(words(::5) == names(::5)) .and. leaves(3) == ' hird')
  end subroutine read_all

  ! The data ends after `cut` bytes.
  subroutine read_short()
    open (newunit=u, status='scratch', form='unformatted', access=accesses(way), convert=orders(kind))
    write (u) (int(mod(i, 61), 1), i = 1, cut)
    rewind (u)
    call clear()
    read (u, iostat=status) (values(i), q(i)%tag, words(i), i = 1, n)
    print *, status, i, sum(int(values, 8)), sum(int(q%tag)), count(words /= '')
    rewind (u)
    read (u, iostat=status) ((places(i + m*j), i = 1, m), j = 0, m - 1)
    print *, status, i, j, sum(int(places, 8))
    close (u)
  end subroutine read_short

  subroutine overrun_direct()
    open (newunit=u, status='scratch', form='unformatted', access='direct', recl=9000, convert=orders(kind))
    write (u, rec=2, iostat=status) (numbers(i), names(i), i = 1, n)
    call holds('record is full', status > 0)
    print *, i
    call clear()
    read (u, rec=2, iostat=status) (values(i), words(i), i = 1, n)
    call holds('record is read', status > 0 .and. all(values(:1285) == numbers(:1285)))
    print *, i, count(values /= 0), count(words /= '')
    close (u)
  end subroutine overrun_direct
end program blocks
