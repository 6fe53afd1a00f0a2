! The elemental intrinsics, on arrays of strings.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  character(2) :: short(3) = ['ab', ' z', 'mn']
  character(4) :: long(3) = ['abc ', 'y   ', 'ma  '], table(2, 3)
  character(:), allocatable :: got(:)
  character(kind=4, len=2) :: wide(2) = [4_'ab', 4_'zz']
  integer :: i

  call expect('min with a scalar', min(short, 'mm'), 'ab| z|mm|')
  call expect('max of a scalar', max('b', short), 'b |b |mn|')
  call expect('three', max(short, long, 'b'), 'b   |y   |mn  |')
  call expect('nested', min(max(short, 'b')//'x', adjustr(long), trim(long(2))), ' abc|   y|  ma|')
  call expect('sections', max(short([3, 1]), long(2:1:-1)(1:1)), 'y |ab|')
  call expect('empty', max(short(3:2), 'b'), '')
  call assumed(short, long)
  got = max(short, long)
  call same('reallocated', [len(got), size(got), len(max(short, long)), len(min(long(1), short))], [4, 3, 4, 4])
  got = min(got(:)(1:1), 'n')
  call expect('shortened', got, 'a|n|m|')
  call holds('kind 4', all(max(wide, 4_'bcd')//4_'.' == [4_'bcd.', 4_'zz .']))
  table = spread(long, 1, 2)
  call expect('rank 2', [min(table, 'b')], 'abc |abc |b   |b   |b   |b   |')

  call expect('adjustl', adjustl(short), 'ab|z |mn|')
  call expect('merge', merge(short, long(:)(2:3), short > long), 'bc|  |mn|')
  call expect('achar', achar(iachar(short(:)(2:2)) - 32)//char(ichar(long(:)(1:1))), 'Ba|Zy|Nm|')
  call same('len_trim', len_trim(long), [3, 1, 2])
  call same('search', [index(long, short), scan(long, short, back=.true.), verify(long, short)], &
            [1, 0, 0, 2, 4, 1, 3, 1, 2])
  call same('order', [count(lge(short, long)), count(lgt(short, long)), count(lle(short, long)), &
                      count(llt(short, long))], [1, 1, 2, 2])

  short = max(short, short(3:1:-1))
  call expect('overlap', short, 'mn| z|mn|')
  where (max(short, 'b') == 'b') long = min(long, short)
  call expect('where', long, 'abc | z  |ma  |')
  forall (i=1:2) table(i, :) = max(table(3 - i, :), short)
  call expect('forall', table(1, :), 'mn  |y   |mn  |')
  forall (i=1:2)
    where (short /= 'mn') table(i, :) = adjustl(table(1, :)(2:1)//table(i, :)(3:2))
  end forall
  call expect('no characters', table(2, :), 'mn  |    |mn  |')
  call finish()
contains
  subroutine expect(label, strings, joined)
    character(*), intent(in) :: label, strings(:), joined
    character(40) :: line
    integer :: k
    write (line, '(*(a))') (strings(k), '|', k=1, size(strings))
    call holds(label, line == joined)
  end subroutine expect

  subroutine assumed(a, b)
    character(*), intent(in) :: a(:), b(:)
    call expect('assumed lengths', min(a, b), 'ab  | z  |ma  |')
  end subroutine assumed
end program main
