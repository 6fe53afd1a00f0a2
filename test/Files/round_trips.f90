! What list-directed and namelist output writes, input reads back.
!
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program round_trips
  use checks
  implicit none
  type point
    real :: x(0:1)
    character(9) :: tag
  end type point
  type, extends(point) :: shape
    type(point) :: corners(2)
    logical :: t
  end type shape
  character(10), parameter :: accesses(2) = [character(10) :: 'sequential', 'stream']
  character(300) :: long
  character(6) :: words(3)
  character(5, kind=4) :: wide
  character(0) :: empty
  integer(1) :: tiny_integers(2)
  integer(8) :: big
  integer :: nothing(0), i, u
  logical :: flags(3), t
  real :: singles(4)
  real(8) :: doubles(60)
  complex(8) :: z(2)
  type(shape) :: shapes(2)
  namelist /state/ long, words, wide, empty, tiny_integers, big, nothing, flags, t, singles, doubles, z, shapes
  character(4000) :: line
  character(47) :: lines(80)

  do i = 1, size(accesses)
    open (newunit=u, status='scratch', access=accesses(i), form='formatted', encoding='utf-8')
    call through_namelist(accesses(i))
    open (newunit=u, status='scratch', access=accesses(i), form='formatted', encoding='utf-8', decimal='comma')
    call through_namelist('comma')
    open (newunit=u, status='scratch', access=accesses(i), form='formatted', encoding='utf-8', delim='apostrophe')
    call through_list(accesses(i))
  end do
  open (newunit=u, status='scratch', recl=30, encoding='utf-8')
  call through_namelist('short records')
  open (newunit=u, status='scratch', recl=30, encoding='utf-8', delim='quote')
  call through_list('short records')

  call fill(4_'a"b c')
  write (line, state)
  write (lines, state)
  call clear()
  read (line, state)
  call holds('internal record', is_filled(4_'a"b c'))
  call clear()
  read (lines, state)
  call holds('internal records', is_filled(4_'a"b c'))

  call one_record_to_a_statement()
  call random_reals()
  call without_quotes()
  call finish()
contains
  pure function foreign()
    character(5, kind=4) :: foreign
    foreign = char(233, 4)//char(8364, 4)//4_' /'//char(128512, 4)
  end function foreign

  pure type(shape) function sample(k)
    integer, intent(in) :: k
    sample = shape([k, -k], 'a/b, c', [point([1, 2], 't = 1'), point([3, 4], '&end !')], .true.)
  end function sample

  subroutine fill(text)
    character(*, kind=4), intent(in) :: text
    integer :: k
    long = repeat('it''s "a", /', 27)
    words = ['      ', '2*x   ', '""''''""']
    wide = text
    tiny_integers = [-127_1 - 1_1, 127_1]
    big = -huge(big)
    flags = [.true., .false., .true.]
    t = .false.
    singles = [huge(1.), tiny(1.), -0.1, 1e7]
    doubles = [(3d0**(k - 30), k=1, 60)]
    z = [cmplx(1/3d0, -1d300/7, 8), (0d0, 2d0)]
    shapes = [sample(1), sample(2)]
  end subroutine fill

  subroutine clear()
    long = '?'; words = '?'; wide = 4_'?'; tiny_integers = 0; big = 0; flags = .false.; t = .true.
    singles = 0; doubles = 0; z = 0
    shapes = shape(0, '?', point(0, '?'), .false.)
  end subroutine clear

  logical function is_filled(text)
    character(*, kind=4), intent(in) :: text
    character(1200) :: got
    got = snapshot()
    call fill(text)
    is_filled = got == snapshot()
  end function is_filled

  character(1200) function snapshot()
    integer :: k
    snapshot = long//words(1)//words(2)//words(3)//transfer(wide, repeat(' ', 20)) &
               //transfer([real(8) :: tiny_integers, big, merge(1, 0, [flags, t, shapes%t]), singles, doubles, &
                           z%re, z%im, (shapes(k)%x, shapes(k)%corners(2)%x, k=1, 2)], repeat(' ', 680)) &
               //shapes(1)%tag//shapes(2)%corners(1)%tag//shapes(2)%corners(2)%tag
  end function snapshot

  subroutine through_namelist(label)
    character(*), intent(in) :: label
    call fill(foreign())
    write (u, state)
    write (u, *) 17
    rewind (u)
    call clear()
    read (u, state)
    call holds('namelist, '//label, is_filled(foreign()))
    read (u, *) big
    call holds('after namelist, '//label, big == 17)
    close (u)
  end subroutine through_namelist

  subroutine through_list(label)
    character(*), intent(in) :: label
    call fill(foreign())
    write (u, *) long, words, wide, empty, tiny_integers, big, flags, t, singles, doubles, z, shapes
    rewind (u)
    call clear()
    read (u, *) long, words, wide, empty, tiny_integers, big, flags, t, singles, doubles, z, shapes
    call holds('list, '//label, is_filled(foreign()))
    close (u)
  end subroutine through_list

  subroutine one_record_to_a_statement()
    integer :: k, numbers(500)
    character(300) :: got
    long = repeat('folder_', 42)//'a;b(c)'
    open (newunit=u, status='scratch')
    write (u, *) 1.5, long, 2
    write (u, *) (k, k=1, 500)
    write (u, *) 'ad', 'jacent', 1, 'x', .true., (1., -2.), 0.01, 1d15
    rewind (u)
    read (u, *) singles(1), got, k
    call holds('long string', got == long .and. k == 2)
    read (u, '(a)') line
    read (line, *) numbers
    call same('long record', numbers, [(k, k=1, 500)])
    read (u, '(a)') line
    call holds('layout', line == ' adjacent 1 x T (1.,-2.) 1.E-02 1.E+15')
    close (u)
  end subroutine one_record_to_a_statement

  subroutine random_reals()
    integer(8) :: bits
    real(8) :: x, x_back
    real :: y, y_back
    integer :: k
    bits = 88172645463325252_8
    do k = 1, 5000
      bits = ieor(bits, ishft(bits, 13))
      bits = ieor(bits, ishft(bits, -7))
      bits = ieor(bits, ishft(bits, 17))
      ! Powers of two have a nearer neighbour below than above.
      x = transfer(merge(ishft(int(k, 8), 52), bits, k < 2047), x)
      y = transfer(merge(ishft(k, 23), transfer(bits, k), k < 255), y)
      if (k > 3500) x = fraction(x)*10d0**(mod(k, 50) - 20)
      if (x /= x .or. y /= y) cycle
      write (line(:100), *) x, y
      read (line(:100), *) x_back, y_back
      call holds(line(:100), x == x_back .and. y == y_back)
    end do
  end subroutine random_reals

  ! As flang-22's runtime writes a group.
  subroutine without_quotes()
    character(8) :: name
    namelist /old/ name, singles, t
    lines(1) = ' &OLD NAME= run7    ,SINGLES= 1. .5 -2. 1.E+10,'
    lines(2) = ' T= T/'
    read (lines, old)
    call holds('no quotes', name == 'run7' .and. all(singles == [1., .5, -2., 1e10]) .and. t)
    write (line, old, delim='none')
    call holds('DELIM=', index(line, 'run7') > 0 .and. scan(line, '"''') == 0)
  end subroutine without_quotes
end program round_trips
