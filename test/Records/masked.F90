! WHERE and FORALL evaluate a right side of records before they assign any.

! RUN: spruce -w -O0 -DSTATIC -I %inputs -I %S/Inputs %s && %valgrind ./a.out
! RUN: spruce -w -O2 -DSTATIC -I %inputs -I %S/Inputs %s && %valgrind ./a.out

#include "checks.inc"
#include "owners.inc"

program masked
  use checks
  use owners
  implicit none
  integer :: i, j
  call in_where()
  call in_forall()
  call whole_allocatables()
  call finish()
contains
  subroutine in_where()
    type(whole) :: a(4), b(4)
    integer :: order(4) = [2, 3, 4, 1]
    logical :: most(4) = [.true., .false., .true., .true.]
    a = made([1, 2, 3, 4])
    where (most) a = a(order)
    call holds('gather', all(is(a, [2, 2, 4, 1])))
    where (most) a(order) = a
    call holds('scatter', all(is(a, [1, 2, 4, 4])))
    where (most)
      b = made(order)
      a = merge(a(4:1:-1), b, order < 3)
    elsewhere
      b = a(1)
      a = cshift(b, 1)
    end where
    call holds('construct', all(is(a, [4, 4, 4, 1])) .and. all(is(b, [2, 4, 4, 1])))
    where (most) b%fixed = b(order)%fixed
    call same('component', b(4)%fixed%side(2)%v, [2, -2])
    where (most) a%fixed = pair(leaf([7]))
    call same('constructor', a(3)%fixed%side(1)%v, [7])
  end subroutine

  subroutine in_forall()
    type(whole) :: a(3), b(3), m(2, 2)
    a = made([1, 2, 3])
    forall (i=1:3) a(i) = a(4 - i)
    call holds('reverse', all(is(a, [3, 2, 1])))
    forall (i=1:3)
      b(i) = made(a(i)%key + 1)
      a(i) = (b(4 - i))
    end forall
    call holds('two statements', all(is(a, [2, 3, 4])))
    forall (i=1:3, a(i)%key > 2) a(i) = made(a(i - 1)%key)
    call holds('results', all(is(a, [2, 2, 3])))
    m = reshape(made([1, 2, 3, 4]), [2, 2])
    forall (i=1:2) m(i, :) = m([2, 1], i)
    call holds('rows', all(is(m, reshape([2, 4, 1, 3], [2, 2]))))
    forall (i=1:2) m(:, i) = m(i, 3 - i)
    call holds('broadcast', all(is(m, reshape([1, 1, 4, 4], [2, 2]))))
    forall (i=1:3) b(i)%fixed = pair([leaf([i]), b(4 - i)%fixed%side(2)])
    call same('constructor', b(3)%fixed%side(2)%v, [4, -4])
  end subroutine

  subroutine whole_allocatables()
    type :: row
      integer, allocatable :: v(:), n
      logical, allocatable :: flag
      character(:), allocatable :: s
      character(3), allocatable :: fixed(:)
      type(leaf), allocatable :: part
      class(*), allocatable :: u
    end type
    type(row) :: r(3), grid(2, 2)
    integer, allocatable :: alone(:)
    character(4) :: text
    integer :: shifted(0:1) = [5, 6]
    forall (i=1:3) r(i)%v = [(j, j=1, i)]
    forall (i=1:3) r(i)%v = i*r(i)%v
    call same('same shape', r(3)%v, [3, 6, 9])
    forall (i=1:3) r(i)%v = r(4 - i)%v
    call same('exchanged', [r(1)%v, r(3)%v], [3, 6, 9, 1])
    forall (i=1:3, i > 1) r(i)%v = i
    call same('scalar', [r(1)%v, r(2)%v], [3, 6, 9, 2, 2])
    forall (i=1:3)
      r(i)%n = size(r(i)%v)
      r(i)%flag = r(4 - i)%n > 2
      r(i)%s = repeat('ab', i)
      r(i)%s = r(4 - i)%s//'!'
      r(i)%fixed = [r(i)%s]
      r(i)%part = leaf(r(i)%v)
      r(i)%part = r(4 - i)%part
      r(i)%u = r(i)%part
      r(i)%v = shifted
    end forall
    call holds('scalars', r(1)%n == 3 .and. r(3)%flag .and. .not. r(1)%flag)
    call holds('strings', r(1)%s == 'ababab!' .and. len(r(3)%s) == 3 .and. r(2)%fixed(1) == 'aba')
    call same('records', r(3)%part%v, [3, 6, 9])
    call holds('dynamic type', same_type_as(r(2)%u, leaf()))
    call same('bounds', lbound(r(1)%v), [0])
    forall (i=1:3) r(r(i)%n)%n = 10*i
    call same('left side first', [(r(i)%n, i=1, 3)], [30, 20, 10])
    forall (i=1:2, j=1:2) grid(i, j)%s = repeat('x', i + 2*j)
    forall (i=1:2, j=1:2) grid(i, j)%s = grid(j, i)%s
    call holds('transposed', len(grid(1, 2)%s) == 4 .and. len(grid(2, 1)%s) == 5)
    forall (i=1:4) grid(1, 2)%s(i:i) = r(1)%s(5 - i:5 - i)
    call holds('substrings', grid(1, 2)%s == 'baba')
    forall (i=2:3)
      where (r(i)%v > 5) r(i)%v = i
    end forall
    call same('WHERE inside', r(3)%v, [5, 3])
    forall (i=2:2) alone = [i, i]
    call same('variable', alone, [2, 2])
    text = 'abcd'
    forall (i=1:4) text(i:i) = text(5 - i:5 - i)
    call holds('one string', text == 'dcba')
  end subroutine
end program
