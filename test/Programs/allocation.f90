! ALLOCATE, DEALLOCATE, MOVE_ALLOC and ASSOCIATED, where direct code stands in for the runtime.
! Each case runs twice, since a type's first initialization is the runtime's.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -g -march=native -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module allocation
  use checks
  implicit none
  integer, target :: anchor = 42
  integer :: finalized = 0
  type leaf
    integer :: n = 7
    character(3) :: tag = 'abc'
    integer, allocatable :: v(:)
    character(:), allocatable :: s
    integer, pointer :: p => anchor
  end type leaf
  type, extends(leaf) :: twig
    integer :: m = 9
    type(leaf) :: pair(2)
    type(leaf), allocatable :: one, many(:, :)
  end type twig
  type large
    integer :: v(300) = 5
  end type large
  type empty
  end type empty
  type watched
    integer :: n = 1
  contains
    final :: count_final
  end type watched
  type keeper
    type(watched), allocatable :: w
  end type keeper
  type any_keeper
    class(*), allocatable :: w
  end type any_keeper
  type chain
    integer :: n = 0
    type(chain), allocatable :: next
  end type chain
contains
  subroutine count_final(w)
    type(watched), intent(inout) :: w
    finalized = finalized + w%n
  end subroutine count_final

  elemental logical function is_fresh(x)
    type(leaf), intent(in) :: x
    is_fresh = x%n == 7 .and. x%tag == 'abc' .and. .not. (allocated(x%v) .or. allocated(x%s)) &
      .and. associated(x%p, anchor)
  end function is_fresh

  subroutine spoil(x)
    type(twig), intent(inout) :: x
    x%n = -1
    x%v = [1, 2, 3]
    x%pair(2)%s = 'second'
    allocate (x%one, x%many(0:1, -1:0))
    x%one%v = [4]
    x%many(1, 0)%s = ''
    x%many(0, -1)%v = [integer ::]
    nullify (x%p)
  end subroutine spoil

  logical function is_spoiled(x)
    type(twig), intent(in) :: x
    is_spoiled = x%n == -1 .and. all(x%v == [1, 2, 3]) .and. x%pair(2)%s == 'second' .and. &
      all(lbound(x%many) == [0, -1]) .and. x%one%v(1) == 4 .and. allocated(x%many(1, 0)%s) .and. &
      allocated(x%many(0, -1)%v) .and. is_fresh(x%many(0, 0)) .and. .not. associated(x%p)
  end function is_spoiled

  subroutine reset(x, y)
    type(twig), intent(out) :: x(:)
    type(twig), intent(out), optional :: y(:)
  end subroutine reset

  subroutine reset_parents(x)
    type(leaf), intent(out) :: x(:)
  end subroutine reset_parents

  subroutine initialization(n)
    integer, intent(in) :: n
    type(twig), allocatable :: none(:), a(:), b(:, :)
    type(twig), pointer :: p(:)
    type(twig) :: automatic(n)
    type(large), allocatable :: big(:)
    integer :: i
    allocate (none(n:1), a(n), b(n, 0:n), p(-n:n), big(n))
    call holds('default values', size(none) == 0 .and. all(is_fresh(b%pair(2))) .and. &
               all(is_fresh(p%leaf)) .and. all(automatic%m == 9) .and. all(big(n)%v == 5))
    do i = 1, n
      call spoil(a(i))
      call spoil(p(i))
      call spoil(automatic(i))
    end do
    call reset(a(1:n:2))
    call holds('INTENT(OUT) with gaps', all(is_fresh(a(1:n:2)%leaf)) .and. is_spoiled(a(2)))
    call reset(automatic(2:n), a(3:2))
    call holds('INTENT(OUT)', all(is_fresh(automatic(2:)%leaf)) .and. is_spoiled(automatic(1)))
    call reset_parents(p%leaf)
    call holds('INTENT(OUT) of parents', all(is_fresh(p%leaf)) .and. p(1)%pair(2)%s == 'second')
    deallocate (p)
  end subroutine initialization

  subroutine sources(n)
    integer, intent(in) :: n
    type(twig) :: model
    type(twig), allocatable :: a(:), b(:), c(:), d(:), scalar
    type(twig), pointer :: p(:), q(:)
    character(:), allocatable :: s, list(:)
    integer, allocatable :: m(:, :), none(:)
    call spoil(model)
    allocate (a(0:n), source=model)
    allocate (b, source=a)
    allocate (c, source=a(n:0:-2))
    allocate (d, mold=a)
    allocate (scalar, source=a(1))
    allocate (p, source=a)
    q => p
    allocate (p, source=p)
    model%one%v = 0
    a(1)%one%v = 0
    deallocate (q)
    call holds('SOURCE is copied deeply', is_spoiled(a(n)) .and. is_spoiled(b(1)) .and. &
               is_spoiled(c(1)) .and. is_spoiled(scalar) .and. is_spoiled(p(1)))
    call same('bounds of SOURCE', [lbound(b), lbound(c), lbound(d), lbound(p)], [0, 1, 0, 0])
    call holds('MOLD gives no values', all(is_fresh(d%leaf)))
    deallocate (p)
    allocate (s, source=repeat('x', n))
    allocate (list(3), source=s)
    allocate (m(n, 2), source=n)
    allocate (none, source=m(2:1, 1))
    call holds('intrinsic SOURCE', len(list) == n .and. all(list == s) .and. all(m == n) .and. &
               size(none) == 0)
    deallocate (list)
    allocate (list(n), source='')
    call holds('empty strings', len(list) == 0 .and. size(list) == n)
  end subroutine sources

  subroutine failures()
    type(leaf), allocatable :: a(:)
    type(leaf), pointer :: p(:), q(:)
    integer, pointer :: numbers(:)
    character(80) :: message
    integer :: stat
    message = 'untouched'
    stat = -1
    allocate (a(2), p(4), stat=stat, errmsg=message)
    call holds('success', stat == 0 .and. message == 'untouched')
    a%n = 1
    allocate (a(3), stat=stat, errmsg=message)
    call holds('allocated twice', stat > 0 .and. message /= 'untouched' .and. all(a%n == [1, 1]))
    allocate (a(2), source=p(1), stat=stat)
    call holds('allocated twice from a source', stat > 0 .and. all(a%n == 1))
    deallocate (a, stat=stat)
    call holds('freed', stat == 0 .and. .not. allocated(a))
    deallocate (a, stat=stat)
    call holds('freed twice', stat > 0)
    q => p(2:3)
    deallocate (q, stat=stat)
    call holds('part of a target', stat > 0 .and. associated(q))
    q(5:) => p
    deallocate (q, stat=stat)
    call holds('whole target', stat == 0 .and. .not. associated(q))
    deallocate (q, stat=stat)
    call holds('null pointer', stat > 0)
    nullify (numbers)
    allocate (numbers(2_8**58), stat=stat)
    call holds('too large', stat > 0 .and. .not. associated(numbers))
  end subroutine failures

  subroutine moves()
    type(twig), allocatable, target :: a(:), b(:)
    type(twig), pointer :: p
    character(:), allocatable :: s, t
    integer :: stat
    allocate (a(-1:1), b(1))
    call spoil(a(0))
    call spoil(b(1))
    p => a(0)
    call move_alloc(a, b, stat=stat)
    call holds('moved', stat == 0 .and. .not. allocated(a) .and. lbound(b, 1) == -1 .and. &
               associated(p, b(0)) .and. is_spoiled(b(0)))
    call move_alloc(b(0)%one, b(1)%one)
    call holds('component moved', b(1)%one%v(1) == 4 .and. .not. allocated(b(0)%one))
    call move_alloc(a, b)
    call move_alloc(b, a)
    call holds('nothing moved', .not. (allocated(a) .or. allocated(b)))
    s = 'longer'
    t = 'x'
    call move_alloc(s, t)
    call holds('length moved', len(t) == 6 .and. t == 'longer')
  end subroutine moves

  subroutine user_code()
    type(keeper), allocatable :: a, b
    type(any_keeper), pointer :: p
    type(chain), allocatable :: head, rest
    class(leaf), allocatable :: poly
    finalized = 0
    allocate (a, b, p)
    allocate (a%w, b%w)
    allocate (watched :: p%w)
    b%w%n = 10
    call move_alloc(a, b)
    call holds('MOVE_ALLOC finalizes', finalized == 10)
    deallocate (b, p)
    call holds('DEALLOCATE finalizes', finalized == 12)
    allocate (head)
    allocate (head%next)
    allocate (head%next%next, source=chain(3))
    call move_alloc(head%next, rest)
    call move_alloc(rest, head)
    call holds('recursive type', head%next%n == 3)
    allocate (twig :: poly)
    select type (poly)
    type is (twig)
      call spoil(poly)
    end select
    deallocate (poly)
    allocate (poly)
    call holds('declared type again', is_fresh(poly) .and. same_type_as(poly, leaf()))
  end subroutine user_code

  subroutine associations(absent)
    integer, target, optional :: absent
    integer, target :: a(2)
    integer, pointer :: p, q
    type(empty), pointer :: e, f
    nullify (p, q)
    call holds('both null', .not. associated(p, q))
    p => a(2)
    call holds('targets', associated(p, a(2)) .and. .not. (associated(p, a(1)) .or. associated(p, q)))
    call holds('absent target', associated(p, absent))
    allocate (e)
    f => e
    call holds('target of no size', .not. associated(e, f))
    deallocate (e)
  end subroutine associations
end module allocation

program main
  use allocation
  implicit none
  integer :: round
  do round = 1, 2
    call initialization(3 + 60*(round - 1))
    call sources(4*round)
    call failures()
    call moves()
    call user_code()
    call associations()
  end do
  call finish()
end program main
