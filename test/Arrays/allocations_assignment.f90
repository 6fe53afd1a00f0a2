! Assignments allocate no temporary, and give the right values.
!
! RUN: %spruce_counting_allocations -O1 -I %S/Inputs %s -c 2> /dev/null
! RUN: nm -u allocations_assignment.o | not grep -E '_FortranA(Assign|Sum|Max|Min|Count|All$|Any|Dot)'
! RUN: %spruce_counting_allocations allocations_assignment.o && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'operands.inc'

module assignments
  use operands
  implicit none
  type pair
    integer :: first, second
  end type pair
contains
  subroutine overlaps(k)
    integer, intent(in) :: k
    integer :: i, j
    a = 2*a + b*(a - b + 1)
    forall (i = 1:n) want(i) = 3*i
    call expect('same element, in a chain', 0)
    a(:n/2) = a(n/2 + 1:)
    forall (i = 1:n/2) want(i) = n/2 + i
    call expect('disjoint by bounds', 0)
    a(1:n:2) = a(2*(n/2):2:-2)
    forall (i = 1:n:2) want(i) = n + 1 - i
    call expect('disjoint by stride', 0)
    a(2:) = a(:n - 1) + 1
    call expect('backward', 0)
    a(1 + k:) = a(:n - k) + k
    call expect('direction known at run time', 0)
    x(2:m, 1:m - 1) = x(1:m - 1, 2:m)
    forall (i = 2:m, j = 1:m - 1) want2(i, j) = 10*(i - 1) + j + 1
    call expect('diagonal shift', 0)
    a = a/a(2)
    forall (i = 1:n) want(i) = i/2
    call expect('scalar from the left side', 0)
    x(2:m - 1, 2:m - 1) = x(1:m - 2, 2:m - 1) + x(3:m, 2:m - 1) &
                          + x(2:m - 1, 1:m - 2) + x(2:m - 1, 3:m)
    forall (i = 2:m - 1, j = 2:m - 1) want2(i, j) = 4*(10*i + j)
    call expect('rolling window', 0)
    x = 7
    forall (i = 1:m, j = 1:m) want2(i, j) = 7
    call expect('fill', 0)
  end subroutine overlaps

  subroutine components(list, names)
    type(pair) :: list(:)
    character(*) :: names(:)
    integer :: i
    list%first = a
    list%second = list(n:1:-1)%first
    list(2:) = list(:n - 1)
    a = list%second
    forall (i = 1:n) want(i) = min(n, n + 2 - i)
    call expect('components, and plain records', 0)
    names = 'ab'
    names(1) = 'z'
    names(2:) = names(:n - 1)
    call holds('characters', names(2) == 'z' .and. names(3) == 'ab' .and. names(n) == 'ab')
    call expect('characters', 0)
  end subroutine components

  subroutine increment(p, q)
    integer, pointer, intent(in) :: p(:), q(:)
    p = q + 1
  end subroutine increment

  function reversed(v) result(r)
    integer, intent(in) :: v(:)
    integer :: r(size(v)), i
    do i = 1, size(v)
      r(i) = v(size(v) + 1 - i)
    end do
  end function reversed

  subroutine reductions()
    integer :: i
    call holds('ALL, ANY, COUNT', all(a + 1 > b) .and. .not. any(a /= b) .and. count(a > 9) == n - 9)
    call holds('SUM, PRODUCT', sum(a - b + 1, a > 4) == n - 4 .and. product(a - b + 1) == 1)
    call holds('MAXVAL, MINVAL', maxval(a + b) == 2*n .and. minval(a + b, mask=a > 2) == 6)
    call holds('MAXLOC', all(maxloc(mod(a, 7), back=.true., kind=8) == n - mod(n + 1, 7)))
    call holds('MINLOC', minloc(mod(a, 7), 1, a > 7) == 14)
    call holds('DOT_PRODUCT', dot_product(a - b + 2, b/a) == 2*n)
    a(:m) = sum(x - y + 1, dim=1)
    a(m + 1:2*m) = maxloc(x + y, dim=2)
    forall (i = 1:2*m) want(i) = m
    call expect('reductions', 0)
  end subroutine reductions

  subroutine reallocation()
    integer, allocatable :: c(:)
    c = a + 1
    call expect('unallocated', 1)
    c = b - 1
    call holds('same shape', c(n) == n - 1)
    call expect('same shape', 0)
    c = c(2:)
    call holds('other shape', size(c) == n - 1 .and. c(1) == 1)
    call expect('other shape', 1)
  end subroutine reallocation
end module assignments

program main
  use assignments
  implicit none
  type(pair), allocatable :: list(:)
  character(3), allocatable :: names(:)
  integer :: i

  allocate (list(100000), names(100000))
  call set_up()
  call overlaps(3 + command_argument_count())
  call components(list, names)
  call increment(a, b)
  call increment(a, a)
  forall (i = 1:n) want(i) = i + 2
  call expect('pointers that are disjoint, or identical', 0)
  a = reversed(b)
  forall (i = 1:n) want(i) = n + 1 - i
  call expect('result in the left side', 0)
  call reductions()
  call reallocation()

  ! Only now does the pool get a block, which later steps use again.
  call increment(a(2:), a(:n - 1))
  call expect('pointers that overlap', 1)
  do i = 1, 10
    a = reversed(a)
    a = a(n:1:-1)
  end do
  call expect('time loop', 0)
  call finish()
end program main
