! The string intrinsics that have direct code, against loops, on every short string.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -g -march=native -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module strings
  use checks
  implicit none
  ! One below the blank, the blank, a letter, and one with its top bit set.
  character(*), parameter :: alphabet = achar(9)//' a'//char(200)
contains
  ! Strings in order of length: the digits of `number` in bijective base 4.
  function numbered(number) result(s)
    integer, intent(in) :: number
    character(:), allocatable :: s
    integer :: rest, digit
    s = ''
    rest = number
    do while (rest > 0)
      digit = mod(rest - 1, 4) + 1
      s = s//alphabet(digit:digit)
      rest = (rest - 1)/4
    end do
  end function numbered

  integer function code(s, i)
    character(*), intent(in) :: s
    integer, intent(in) :: i
    code = 32
    if (i <= len(s)) code = ichar(s(i:i))
  end function code

  ! The first and the last true element.
  function ends(found)
    logical, intent(in) :: found(:)
    integer :: ends(2)
    ends = [findloc(found, .true.), findloc(found, .true., back=.true.)]
  end function ends

  subroutine pair(s, t, yes, absent)
    character(*), intent(in) :: s, t
    logical, intent(in), optional :: yes, absent
    logical :: in_set(len(s)), starts(len(s) - len(t) + 1)
    integer :: i, j, order
    order = 0
    do i = max(len(s), len(t)), 1, -1
      if (code(s, i) /= code(t, i)) order = code(s, i) - code(t, i)
    end do
    call holds('comparison', all([s < t, s == t, lge(s, t)] .eqv. [order < 0, order == 0, order >= 0]))
    in_set = [(any([(code(s, i) == code(t, j), j=1, len(t))]), i=1, len(s))]
    starts = [(all([(code(s, i + j - 1) == code(t, j), j=1, len(t))]), i=1, size(starts))]
    call same('SCAN', [scan(s, t), scan(s, t, .true.)], ends(in_set))
    call same('VERIFY', [verify(s, t), verify(s, t, .true.)], ends(.not. in_set))
    call same('INDEX', [index(s, t), index(s, t, .true.)], ends(starts))
    call same('SCAN, optional', [scan(s, t, absent), scan(s, t, yes)], ends(in_set))
    call same('VERIFY, optional', [verify(s, t, absent), verify(s, t, yes)], ends(.not. in_set))
    call same('INDEX, optional', [index(s, t, absent), index(s, t, yes)], ends(starts))
    call same('elemental', int([scan([s], t, kind=1), index([s], t, [.true.], kind=1)]), &
              [scan(s, t), index(s, t, .true.)])
  end subroutine pair

  subroutine single(s)
    character(*), intent(in) :: s
    character(:), allocatable :: t
    character(len(s)) :: fixed
    integer :: i, text(2)
    text = ends([(code(s, i) /= 32, i=1, len(s))])
    call same('LEN_TRIM', [len_trim(s), len(trim(s)), len_trim([s])], [(text(2), i=1, 3)])
    t = adjustl(s)
    call holds('ADJUSTL', len(t) == len(s) .and. t == s(max(text(1), 1):))
    fixed = s
    fixed = adjustl(fixed)
    call holds('ADJUSTL of the left side', fixed == t)
    t = s
    t = trim(adjustl(t))
    call holds('TRIM of the left side', len(t) == text(2) - max(text(1), 1) + 1 .and. t == fixed)
    t = s
    t = repeat(t, 3)
    call holds('REPEAT', len(t) == 3*len(s) .and. t == s//s//s .and. len(repeat(s, len(s)/99)) == 0)
    t = trim(t(len(s) + 1:))//'|'//trim(t(:len(s)))
    call holds('pieces of the left side', t == trim(s//s)//'|'//s)
  end subroutine single
end module strings

program main
  use strings
  implicit none
  character(4) :: names(3)
  integer :: i, j
  do i = 0, 340
    do j = 0, 20
      call pair(numbered(i), numbered(j), .true.)
      call pair(numbered(j)//repeat(' ', mod(i, 11)), numbered(j)//repeat(' ', 9)//numbered(i), .true.)
    end do
    call single(repeat(' ', mod(i, 3))//numbered(i)//repeat(' ', mod(i, 19)))
  end do
  names = [' a  ', '  bc', '    ']
  names = adjustl(names(3:1:-1))
  where (len_trim(names) > 0) names = repeat('-', 2)//adjustl(names)
  forall (i=1:3) names(i) = trim(adjustl(names(4 - i)(2:)))//repeat('+', i)
  call holds('arrays', all(names == ['-a+ ', '-bc+', '+++ ']))
  call finish()
end program main
