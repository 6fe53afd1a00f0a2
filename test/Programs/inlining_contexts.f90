! Calls in every context, and callees that are hard to inline, print what they do at -O0.

! RUN: spruce -O0 -fopenmp %s && ./a.out > expected.txt
! RUN: spruce -O2 -fspruce-verify-phases %s && %valgrind ./a.out | diff - expected.txt
! RUN: spruce -O3 -g -fopenmp -fspruce-verify-phases %s && ./a.out | diff - expected.txt
! RUN: spruce -O2 -fcheck=bounds -ffpe-trap=invalid %s && ./a.out | diff - expected.txt

module callees
  implicit none
  type base
    integer :: k = 1
    integer, allocatable :: v(:)
  end type
  type, extends(base) :: ext
    integer :: j = 2
  end type
  integer, target :: pool(10) = [1,2,3,4,5,6,7,8,9,10]
  integer :: calls = 0
contains
  pure function twice(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x)), i
    do i = 1, size(x)
      z(i) = 2*x(i)
    end do
  end function

  pure function plus_one(x) result(z)
    integer, intent(in) :: x(:)
    integer, allocatable :: z(:)
    z = x + 1
  end function

  pure function with_bounds(x) result(z)
    integer, intent(in) :: x(-2:)
    integer, allocatable :: z(:)
    z = x
    z(lbound(z,1):) = z + lbound(z,1)
  end function

  function packed(x) result(z)
    integer, intent(in) :: x(:)
    integer, allocatable :: z(:)
    z = pack(x, x > 2)
  end function

  function grown(x) result(z)
    integer, intent(in) :: x(:)
    integer, allocatable :: z(:)
    integer i
    allocate(z(0))
    do i = 1, size(x)
      z = [z, x(i)]
    end do
  end function

  function place(i) result(p)
    integer, intent(in) :: i
    integer, pointer :: p
    p => pool(i)
  end function

  function letters(n) result(s)
    integer, intent(in) :: n
    character(:), allocatable :: s
    s = repeat('a', n)
  end function

  function labels(x) result(s)
    integer, intent(in) :: x(:)
    character(2) :: s(size(x))
    s = 'q'
    s(1:size(x)/2) = 'zz'
  end function

  function extended(x) result(r)
    integer, intent(in) :: x(:)
    class(base), allocatable :: r
    allocate(ext :: r)
    r%v = x
  end function

  integer function corners(x, n)
    integer :: n, x(2,*)
    corners = x(2,n) + x(1,1)
  end function

  integer function total(x)
    integer :: x(:), multiplied
    total = sum(x)
    return
  entry multiplied(x)
    multiplied = product(x)
  end function

  function with_block(x) result(z)
    integer, intent(in) :: x(:)
    integer :: z(size(x))
    block
      integer :: w(size(x))
      w = x(size(x):1:-1)
      w(1) = w(1) + sum(w)
      z = w
    end block
  end function

  function emptied(x) result(z)
    integer, intent(inout) :: x(:)
    integer :: z(size(x))
    z = x
    x = 0
  end function

  function rising(x) result(z)
    integer, intent(in) :: x(:)
    logical :: z(size(x))
    integer i
    z = .false.
    forall (i = 2:size(x)) z(i) = x(i) > x(i-1)
  end function

  impure elemental integer function counted(x)
    integer, intent(in) :: x
    calls = calls + 1
    counted = x*calls
  end function

  elemental integer function added(x, y)
    integer, intent(in) :: x
    integer, intent(in), optional :: y
    added = x
    if (present(y)) added = x + y
  end function

  subroutine pass_on(a, o)
    integer :: a(:)
    integer, optional :: o(:)
    a = added(a, o)
  end subroutine

  subroutine allocate_as(a, x)
    integer, allocatable, intent(out) :: a(:)
    integer, intent(in) :: x(0:)
    a = x
  end subroutine

  integer function bounds_of(x)
    integer, intent(in) :: x(3:)
    bounds_of = lbound(x,1)*100 + ubound(x,1)
  end function

  subroutine step(x, *)
    integer :: x
    if (x > 2) return 1
    x = x + 1
  end subroutine

  subroutine run(n)
    integer :: n, a(n), b(n), i, q(n,n), e(0)
    integer, allocatable :: c(:)
    integer, pointer :: p(:)
    class(base), allocatable :: o
    character(5) :: w
    character(:), allocatable :: dw
    a = [(i, i=1,n)]; b = 0; p => pool(2:8:2); w = 'hello'; dw = 'xy'
    print *, twice(e), plus_one(e), size(plus_one(e)), with_bounds(a), lbound(with_bounds(a)), with_bounds(e)
    print *, packed(a+1), grown(a*2)+1, bounds_of(a+1), bounds_of(e+1)
    do i = 1, n; b(i) = place(i) + len(letters(i)); end do
    print *, b, labels(a)//'|', corners(a+1, 2), total(a+1), multiplied(a+1)
    o = extended(a*3); print *, o%v, same_type_as(o, ext())
    print *, with_block(a) + with_block(a+1)
    b = emptied(a) + 1; print *, a, b
    a = b; print *, rising(a*a - 6*a), counted(a+1)
    call pass_on(a); call pass_on(a, b); print *, a
    call allocate_as(c, a+1); print *, lbound(c), c
    where (twice(a) > 10) a = plus_one(a); print *, a
    forall (i = 1:n) q(:,i) = twice(a + i) + plus_one(b); print *, q
    print *, [(sum(twice(a(:i))), i = 1, n)], (plus_one(a(:i)), i = 1, 2)
    associate (t => plus_one(a), u => twice(a))
      a = 0
      print *, t, u
    end associate
    a = b
    do i = 1, n
      call step(a(i), *10)
    end do
    10 print *, a, i
    !$omp parallel workshare
    b = added(a, 2) + added(a)
    !$omp end parallel workshare
    print *, b
    !$omp parallel
    !$omp single
    do i = 1, n
      !$omp task firstprivate(i)
      q(:,i) = with_block(a+i)
      !$omp end task
    end do
    !$omp end single
    !$omp end parallel
    print *, q
    !$omp simd
    do i = 1, n
      b(i) = added(a(i), i)
    end do
    !$omp target map(tofrom: b)
    b = twice(b) + 1
    !$omp end target
    print *, b
    do concurrent (i = 1:n)
      q(i,:) = plus_one(twice(q(i,:)))
    end do
    print *, q
    c = plus_one(c)
    c = plus_one(c(2:))
    print *, c, hosted(a+1), matmul(q, twice(a)), cshift(plus_one(a), 1)
    do while (sum(twice(a)) < 100)
      a = plus_one(a)
    end do
    if (any(twice(a) > 3)) print *, a
  contains
    function hosted(x) result(z)
      integer :: x(:), z(size(x))
      z = x + p(2) + len(w) + len(dw) + c(1) + o%k + n + ubound(q,1)
      w(1:1) = 'j'
    end function
  end subroutine
end module

program main
  use callees
  call run(5 + command_argument_count())
end program
