! Two dummy arguments are apart for one call only. The next call, or the next trip of a loop
! around it, may give them each other's storage, also once LLVM has inlined both.
!
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -flto -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module roles
  use checks
  implicit none
  type pair
    integer, allocatable :: left(:), right(:)
  end type
  integer :: shared(8)
  integer, volatile :: one = 1
contains
  subroutine add_to(total, term)
    integer :: total, term
    total = total + term
  end subroutine

  subroutine add_element(to, i, from, j)
    integer :: to(:), from(:), i, j
    to(i) = to(i) + from(j)
  end subroutine

  subroutine add_shared(total, j)
    integer :: total, j
    total = total + shared(j)
  end subroutine

  subroutine add_right(to, from, i)
    type(pair) :: to, from
    integer :: i
    to%right(i) = to%right(i) + from%right(i)
  end subroutine

  subroutine exchange(p)
    type(pair) :: p
    integer, allocatable :: spare(:)
    call move_alloc(p%left, spare)
    call move_alloc(p%right, p%left)
    call move_alloc(spare, p%right)
  end subroutine

  recursive subroutine ping(to, from, i, depth)
    integer :: to(:), from(:), i, depth
    to(i) = to(i) + from(i)
    if (depth > 0) call ping(from, to, i, depth - 1)
  end subroutine

  subroutine swapped_calls(i, j)
    integer, value :: i, j
    integer :: a(4), b(4), first, second
    type(pair) :: p, q
    a = 1
    first = 0
    second = 0
    call add_to(first, a(j))
    call add_to(a(i), 10)
    call add_to(second, a(j))
    call same('scalars', [first, second], [1, 11])

    a = 1
    b = 2
    call add_element(a, i, b, j)
    call add_element(b, i, a, j)
    call add_element(a, i, b, j)
    call same('arrays', [a(j), b(j)], [8, 5])

    p%right = [1, 1, 1]
    q%right = [2, 2, 2]
    call add_right(p, q, i)
    call add_right(q, p, j)
    call add_right(p, q, i)
    call same('components', [p%right(j), q%right(j)], [8, 5])

    shared = 1
    first = 0
    call add_shared(first, j)
    call add_to(shared(i), 10)
    call add_shared(first, j)
    call holds('module variable', first == 12)

    a = 1
    b = 1
    call ping(a, b, i, 5)
    call same('recursion', [a(j), b(j)], [13, 21])
  end subroutine

  subroutine calls_in_loops(n, gap)
    integer, value :: n, gap
    integer :: a(n), m(n, 2), i
    a = 1
    do i = 1 + gap, n
      call add_to(a(i), a(i - gap))
    end do
    call same('running sum', a, [(i, i = 1, n)])

    m = 1
    do i = 2, n
      call add_element(m(:, 1), i, m(:, 2), i - gap)
      call add_element(m(:, 2), i, m(:, 1), i - gap)
    end do
    call same('two running sums', m(:, 2), [(i, i = 1, n)])
  end subroutine

  subroutine moved_components(i, j)
    integer, value :: i, j
    type(pair) :: p
    integer :: trip
    p%left = [0, 0, 0]
    p%right = [0, 0, 0]
    do trip = 1, 5*one
      p%left(i) = p%right(j) + 1
      call exchange(p)
    end do
    call same('moved components', [p%left(j), p%right(j)], [4, 5])
  end subroutine

  ! Members of COMMON are apart, unless an EQUIVALENCE joins them.
  subroutine common_members(i, j)
    integer, value :: i, j
    integer :: low(4), high(4), both(8), before
    common /halves/ low, high
    equivalence (both, low)
    low = 1
    high = 2
    before = high(j)
    both(4 + i) = 7
    low(i) = 3
    call same('equivalence', [before, high(j), both(j)], [2, 7, 3])
  end subroutine

  subroutine targets(x, y, p, i, j)
    integer, target :: x(:), y(:)
    integer, pointer :: p(:)
    integer, value :: i, j
    integer :: seen(3)
    seen(1) = x(j)
    y(i) = 5
    seen(2) = x(j)
    p(i) = 6
    seen(3) = y(j)
    call same('targets', seen, [1, 5, 6])
  end subroutine
end module

program main
  use roles
  implicit none
  integer, target :: t(4) = 1
  integer, pointer :: p(:)
  call swapped_calls(1 + one, 2*one)
  call calls_in_loops(200*one, one)
  call moved_components(1 + one, 2*one)
  call common_members(1 + one, 2*one)
  p => t
  call targets(t, t, p, 1 + one, 2*one)
  call finish()
end program
