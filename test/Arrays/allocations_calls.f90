! Arguments, function results and strings allocate only what they must. The strings are longer
! than the stack.
!
! RUN: %spruce_counting_allocations -O2 -I %S/Inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'operands.inc'

module calls
  use operands
  implicit none
  type vector
    integer, allocatable :: v(:)
  end type vector
  interface operator(+)
    module procedure add
  end interface operator(+)
contains
  subroutine negate(v, length)
    integer :: length, v(length)
    v = -v
  end subroutine negate

  subroutine pass_on(v)
    integer :: v(:)
    call negate(v, size(v))
  end subroutine pass_on

  subroutine negate_block(v, rows)
    integer :: rows, v(rows, rows)
    v = -v
  end subroutine negate_block

  pure function twice(v) result(r)
    integer, intent(in) :: v(:)
    integer :: r(size(v))
    r = 2*v
  end function twice

  pure type(vector) function add(left, right) result(r)
    type(vector), intent(in) :: left, right
    r%v = left%v + right%v
  end function add

  type(vector) function counted(length) result(r)
    integer, intent(in) :: length
    allocate (r%v(length))
    call ramp(r%v)
  end function counted

  pure function differences(v) result(r)
    integer, intent(in), contiguous :: v(:)
    integer, allocatable :: r(:), shifted(:)
    integer :: i
    shifted = v + 1
    allocate (r(size(v)))
    do i = 2, size(v)
      r(i) = shifted(i) - shifted(i - 1)
    end do
    r(1) = r(2)
  end function differences

  pure function outer(u, v) result(r)
    integer, intent(in) :: u(:), v(:)
    integer :: r(size(u), size(v)), j
    do j = 1, size(v)
      r(:, j) = u*v(j)
    end do
  end function outer

  subroutine add_to(length, u, v)
    integer :: length, u(length), v(length)
    u = u + v
  end subroutine add_to

  subroutine inlined()
    integer :: i, j
    a = a + differences(3*b)
    forall (i = 1:n) want(i) = i + 3
    call expect('a result in pieces', 0)
    x = x + outer(b(:m), b(2:m + 1))
    forall (i = 1:m, j = 1:m) want2(i, j) = 10*i + j + i*(j + 1)
    call expect('a result by columns', 0)
    call add_to(n, a, 2*b)
    call add_to(m*m, x, -y)
    forall (i = 1:n) want(i) = 3*i
    want2 = 0
    call expect('expressions as arguments', 0)
  end subroutine inlined

  subroutine results()
    type(vector) :: u, w
    integer :: i
    a = twice(twice(a + 1)) - twice(b)
    forall (i = 1:n) want(i) = 2*i + 4
    call expect('small functions', 0)
    u = counted(n)
    w = counted(n)
    a = u%v
    call expect('results are moved', 2)
    u = u + w + (w + u)
    a = u%v
    forall (i = 1:n) want(i) = 4*i
    call expect('operators', 0)
  end subroutine results

  subroutine strings(s, t, list)
    character(*) :: s, t, list(:)
    t = 'tt'
    t(len(t) - 9:) = 'end'
    s = 'a'//trim(t)//'!'
    s = trim(s)//'?'
    call holds('concatenation', s(:4) == 'att' .and. s(len(s) - 8:) == 'end!?')
    call holds('comparison', trim(t) == t .and. trim(s) < trim(t) .and. len(trim(t)) == len(t) - 7)
    call expect('strings', 0)
    list(1) = t
    list(2) = s
    call holds('search', count(list == trim(t)) == 1 .and. any(trim(s) == list))
    call expect('TRIM beside an array', 0)
  end subroutine strings
end module calls

program main
  use calls
  implicit none
  character(:), allocatable :: s, t, list(:)
  integer :: i, j

  allocate (character(9000000) :: s, t, list(2))
  call set_up()
  call pass_on(a)
  forall (i = 1:n) want(i) = -i
  call expect('contiguous at run time', 0)
  call negate_block(x(2:m - 1, 2:m - 1), m - 2)
  forall (i = 2:m - 1, j = 2:m - 1) want2(i, j) = -(10*i + j)
  call expect('block of columns', 0)
  call pass_on(a(1:20:2))
  forall (i = 1:20:2) want(i) = -i
  call expect('a short copy is on the stack', 0)
  call inlined()
  call results()
  call strings(s, t, list)
  do i = 1, 9
    call pass_on(a(::2))
  end do
  forall (i = 1:n:2) want(i) = -i
  call expect('a long copy is used again', 1)
  call finish()
end program main
