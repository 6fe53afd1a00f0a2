! Every construct copies and frees every owned part. With STATIC, the parts'
! types are known, and optimized code needs no type table.

! RUN: spruce -O0 -I %inputs -I %S/Inputs %s && %valgrind ./a.out
! RUN: spruce -O2 -I %inputs -I %S/Inputs %s && %valgrind ./a.out
! RUN: spruce -O2 -DSTATIC -I %inputs -I %S/Inputs %s && %valgrind ./a.out

#include "checks.inc"
#include "owners.inc"

program copies
  use checks
  use owners
  implicit none
  type :: wrapper
    type(whole) :: parts(2)
    type(whole), allocatable :: more(:)
  end type
  integer :: i
  call scalars()
  call sections()
  call reallocation()
  call constructors()
  call allocation()
  call polymorphic()
  call arguments()
  call results()
  call intrinsics()
  call reductions()
  call scopes(1)
  call scopes(2)
  call scopes(3)
  call finish()
contains
  subroutine scalars()
    type(whole) :: a, b
    a = made(1)
    b = a
    call fill(a, 2)
    call holds('copy', is(b, 1))
    b = b
    b = (b)
    call holds('self', is(b, 1))
    associate (c => (a))
      a = b
      call holds('associated value', is(c, 2))
    end associate
  end subroutine

  subroutine sections()
    type(whole) :: a(4), m(2, 3)
    a = made([1, 2, 3, 4])
    a(2:4) = a(1:3)
    call holds('shift', all(is(a, [1, 1, 2, 3])))
    a = a(4:1:-1)
    call holds('reverse', all(is(a, [3, 2, 1, 1])))
    a = a([2, 1, 1, 4])
    call holds('gather', all(is(a, [2, 3, 3, 1])))
    a([4, 3, 2, 1]) = a
    call holds('scatter', all(is(a, [1, 3, 3, 2])))
    a([2, 1]) = a([1, 2])
    call holds('exchange', all(is(a, [3, 1, 3, 2])))
    a = a(2)
    call holds('broadcast', all(is(a, 1)))
    m = made(5)
    m(:, 1:3:2) = reshape(made([1, 2, 3, 4]), [2, 2])
    call holds('matrix', all(is(m, reshape([1, 2, 5, 5, 3, 4], [2, 3]))))
    a%fixed = m(2, 1)%fixed
    call same('component of array', a(4)%fixed%side(2)%v, [2, -2])
  end subroutine

  subroutine reallocation()
    type(whole), allocatable :: a(:), s
    type(base), allocatable :: plain(:)
    type(whole) :: shifted(0:1)
    a = made([1, 2, 3])
    a = a(2:3)
    call holds('shrink', all(is(a, [2, 3])))
    a = [a, made(4), a(1)]
    call holds('grow', all(is(a, [2, 3, 4, 2])))
    a = a(1:0)
    a = [made(1), a]
    call holds('from empty', all(is(a, [1])))
    s = a(1)
    shifted = s
    a = shifted
    call holds('bounds', lbound(a, 1) == 0 .and. is(a(1), 1))
    plain = [(base(i), i=1, 9)]
    plain = plain(2:3)
    plain = plain(2:1:-1)
    call same('plain', plain%id, [3, 2])
  end subroutine

  subroutine constructors()
    type(wrapper) :: w
    type(whole), allocatable :: a(:)
    w = wrapper(made([1, 2]), [(made(i), i=3, 5)])
    w = wrapper(w%more(2:3), w%parts)
    call holds('structure', all(is(w%parts, [4, 5])) .and. all(is(w%more, [1, 2])))
    w%more = made(6)
    w = wrapper(w%more(1))
    call holds('omitted', all(is(w%parts, 6)) .and. .not. allocated(w%more))
    a = [(w%parts(:i), made(i), i=1, 2)]
    call holds('implied DO', all(is(a, [6, 1, 6, 6, 2])))
    a = [(a(i), i=size(a), 4, -1)]
    call holds('implied DO of variables', all(is(a, [2, 6])))
    call holds('operand', all(is([made(1), made(2)], [1, 2])))
  end subroutine

  subroutine allocation()
    type(whole), allocatable :: a(:), b(:), s
    type(whole), pointer :: p(:), q
    integer :: status
    allocate (s, source=made(1))
    allocate (a(3), source=s)
    call fill(a(1), 2)
    allocate (b, source=a(1:3:2))
    allocate (p, source=made([3, 4]))
    allocate (q, source=p(2))
    call holds('SOURCE=', all(is(b, [2, 1])) .and. is(q, 4))
    allocate (b, source=a, stat=status)
    call holds('allocated already', status /= 0 .and. size(b) == 2)
    deallocate (p, q)
    allocate (p, mold=a)
    call holds('MOLD=', .not. allocated(p(3)%name))
    p = a
    q => p(2)
    deallocate (q, stat=status)
    call holds('not a whole target', status /= 0)
    deallocate (p)
    call move_alloc(a, b)
    call holds('MOVE_ALLOC', all(is(b, [2, 1, 1])) .and. .not. allocated(a))
    call move_alloc(a, b)
    deallocate (b, stat=status)
    call holds('not allocated', status /= 0)
  end subroutine

  subroutine polymorphic()
    type :: bag
      type(base), allocatable :: items(:)
      type(base) :: two(2)
      class(base), allocatable :: any(:)
    end type
    class(*), allocatable :: u, us(:)
    class(base), allocatable :: c(:), one
    type(base), allocatable :: plain(:), single
    type(base), pointer :: p(:)
    type(derived) :: d
    type(bag) :: b
    u = made(1)
    u = 'text'
    u = made(2)
    select type (u)
    type is (whole)
      call fill(u, 3)
    end select
    allocate (us(2), source=u)
    us = us(2:2)
    u = us(1)
    deallocate (us)
    allocate (integer :: us(2))
    us = made([4, 5])
    call holds('CLASS(*)', same_type_as(u, us) .and. size(us) == 2)
    d%id = 7
    d%inner(0, 1)%side(1)%v = [1]
    allocate (c(0:1), source=d)
    c(1)%id = 8
    plain = c
    call holds('declared part', all(plain%id == [7, 8]) .and. storage_size(plain) == 32)
    deallocate (plain)
    allocate (plain, source=c)
    allocate (p, mold=c)
    allocate (single, source=c(1))
    call holds('declared SOURCE=', lbound(plain, 1) == 0 .and. plain(1)%id == 8 .and. single%id == 8)
    call holds('declared MOLD=', all(p%id == -1) .and. is_base(p(0)) .and. is_base(single))
    deallocate (p)
    b = bag(c, c, c)
    call holds('declared component', all(b%items%id == [7, 8]) .and. all(b%two%id == [7, 8]) .and. &
               is_base(b%items(1)) .and. same_type_as(b%any, d))
    b = bag(two=base(1))
    call holds('unallocated component', same_type_as(b%any, plain))
    plain = [c, c(0)]
    call same('declared element', plain%id, [7, 8, 7])
    c = c(1:0:-1)
    c = cshift(c, 1)
    c = [c(0)]
    call holds('constructor is not polymorphic', is_base(c(1)))
    one = d
    one = merge(one, c(1), one%id == 7)
    call move_alloc(one, u)
    call holds('moved', same_type_as(u, d) .and. same_type_as(one, single))
  end subroutine

  logical function is_base(x)
    class(base), intent(in) :: x
    is_base = same_type_as(x, base())
  end function

  subroutine arguments()
    type(whole) :: a(4)
    class(whole), allocatable :: c
    a = made([1, 2, 3, 4])
    c = a(1)
    call by_value(a(1), a(2:3), c)
    call by_value(made(1), made([2, 3]), a(1))
    call by_value(a(1), a([2, 3]))
    call holds('VALUE', all(is(a, [1, 2, 3, 4])) .and. is(c, 1))
    call explicit_shape(a(1:4:2))
    call holds('copied in and out', all(is(a, [5, 2, 6, 4])))
    call reset(a(1:4:2))
    call reset(c)
    call holds('INTENT(OUT)', .not. (allocated(a(3)%name) .or. allocated(c%fixed%side(2)%v)))
    call fill(c, 1)
    call renew(c)
    call reset_all(a(2:4:2), a(1:1))
    call holds('INTENT(OUT) array', .not. allocated(a(4)%name) .and. is(c, 2))
  end subroutine

  subroutine by_value(x, y, z)
    type(whole), value :: x, y(2)
    class(whole), value, optional :: z
    call holds('VALUE on entry', is(x, 1) .and. all(is(y, [2, 3])))
    call fill(x, 7)
    y = x
    if (present(z)) call fill(z, 9)
  end subroutine

  subroutine explicit_shape(x)
    type(whole), intent(out) :: x(2)
    x = made([5, 6])
  end subroutine

  impure elemental subroutine reset(x)
    class(whole), intent(out) :: x
  end subroutine

  subroutine reset_all(x, y, absent)
    type(whole), intent(out) :: x(:), y(..)
    type(whole), intent(out), optional :: absent
  end subroutine

  subroutine renew(x)
    class(whole), allocatable, intent(out) :: x
    x = made(2)
  end subroutine

  subroutine results()
    type(whole) :: a(2)
    class(whole), allocatable :: c(:)
    a = two(1)
    a = next(next(a))
    call holds('elemental', all(is(a, [3, 4])))
    a = several(2)
    c = several(3)
    c = dynamic(2)
    a(1) = next((next(a(1))))
    call holds('results', is(a(1), 3) .and. all(is(dynamic(1), 1)) .and. all(is(two(2), [2, 3])))
    do while (is(next(a(1)), 4))
      a(1) = made(5)
    end do
    associate (r => several(2), s => made(1), t => dynamic(1))
      call holds('selector', is(r(2), 2) .and. is(s, 1) .and. is(t(1), 1))
    end associate
    select type (t => dynamic(2))
    type is (whole)
      call holds('SELECT TYPE', is(t(2), 2))
    end select
    call holds('inquiry', size(several(2)) + size(two(1)) + size(next(a)) == 6)
  end subroutine

  function two(n)
    integer, intent(in) :: n
    type(whole) :: two(2)
    two = made([n, n + 1])
  end function

  function several(n)
    integer, intent(in) :: n
    type(whole), allocatable :: several(:)
    integer :: k
    several = [(made(k), k=1, n)]
  end function

  function dynamic(n)
    integer, intent(in) :: n
    class(whole), allocatable :: dynamic(:)
    dynamic = several(n)
  end function

  PURITY elemental type(whole) function next(x)
    type(whole), intent(in) :: x
    next = x
    call fill(next, x%key + 1)
  end function

  subroutine intrinsics()
    type(whole) :: a(4), m(2, 2)
    type(whole), allocatable :: b(:)
    logical :: odd(4) = [.true., .false., .true., .false.]
    a = made([1, 2, 3, 4])
    m = transpose(reshape(a, [2, 2]))
    m = transpose(m)
    a = cshift(reshape(m, [4]), 1)
    call holds('CSHIFT', all(is(a, [2, 3, 4, 1])))
    a = eoshift(a, -1, made(1))
    a = merge(a, a(4:1:-1), odd)
    call holds('MERGE', all(is(a, [1, 3, 3, 1])))
    a(1) = merge(made(2), a(2), odd(1))
    b = pack(a, odd)
    b = pack(b, .true., made([5, 6, 7]))
    call holds('PACK', all(is(b, [2, 3, 7])))
    a = unpack(b, odd, made(9))
    call holds('UNPACK', all(is(a, [2, 9, 3, 9])))
    m = spread(b(1:2), 1, 2)
    b = spread(m(1, 2), 1, 2)
    call holds('SPREAD', all(is(b, [3, 3])))
    m = reshape(b, [2, 2], pad=[made(4)], order=[2, 1])
    call holds('RESHAPE', all(is(m(:, 2), [3, 4])))
    b = transfer(a(1:2), b)
    a(4) = transfer(a(3), a(4))
    call holds('TRANSFER', all(is(b, [2, 9])) .and. all(is(a, [2, 9, 3, 3])))
  end subroutine

  subroutine reductions()
    type(pair) :: m(2, 3), s, none
    type(pair), allocatable :: a(:)
    m = reshape([(pair(leaf([i])), i=1, 6)], [2, 3])
    none%side(2)%v = [0]
    s = reduce(m, joined)
    call same('REDUCE', s%side(2)%v, [1, 2, 3, 4, 5, 6])
    s = reduce(m(2, 2:2), joined, dim=1)
    call same('REDUCE of one', [s%side(2)%v, m(2, 2)%side(2)%v], [4, 4])
    a = reduce(m, joined, dim=2)
    call same('REDUCE of rows', a(2)%side(2)%v, [2, 4, 6])
    a = reduce(m, joined, 1, reshape([(i > 3, i=1, 6)], [2, 3]), none)
    call same('REDUCE with a mask', [(a(i)%side(2)%v, i=1, 3)], [0, 4, 5, 6])
  end subroutine

  pure type(pair) function joined(a, b)
    type(pair), intent(in) :: a, b
    joined%side(2)%v = [a%side(2)%v, b%side(2)%v]
  end function

  subroutine reset_from(n, x)
    integer, intent(in) :: n
    type(whole), intent(out) :: x(n:3)
  end subroutine

  subroutine scopes(n)
    integer, intent(in) :: n
    type(whole) :: automatic(n), varying(n:3)
    call holds('lower bound varies', all(varying%key == 0) .and. .not. allocated(varying(3)%name))
    varying = made(1)
    call reset_from(n, varying)
    call holds('INTENT(OUT) from a bound', all(varying%key == 0))
    automatic = made(n)
    outer: do i = 1, 3
      block
        type(whole) :: x(i)
        class(whole), allocatable :: y
        x = made(i)
        y = x(1)
        if (i == 1) cycle outer
        if (n == 1) return
        if (n == 2) exit outer
        goto 10
      end block
    end do outer
10  call holds('automatic', all(is(automatic, n)))
  end subroutine
end program
