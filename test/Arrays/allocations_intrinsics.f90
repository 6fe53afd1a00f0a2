! Views, masked statements, reductions and MATMUL allocate no temporary, and give the right values.
!
! RUN: %spruce_counting_allocations -O3 -I %S/Inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'operands.inc'

module intrinsics
  use operands
  implicit none
contains
  subroutine views()
    integer :: i, j
    x = transpose(y + 1) + spread(b(:m), 1, m)
    forall (i = 1:m, j = 1:m) want2(i, j) = 10*j + i + 1 + j
    call expect('TRANSPOSE, SPREAD', 0)
    x = reshape(2*b, [m, m], order=[2, 1])
    forall (i = 1:m, j = 1:m) want2(i, j) = 2*(j + m*(i - 1))
    call expect('RESHAPE', 0)
    a = cshift(b, 3) - eoshift(cshift(b, -1), 1, 5)
    forall (i = 1:n) want(i) = modulo(i + 2, n) + 1 - merge(5, i, i == n)
    call expect('CSHIFT, EOSHIFT', 0)
    a = merge(transfer(transfer(b, [0.0]), b), -b, b > 5)
    forall (i = 1:5) want(i) = -i
    call expect('TRANSFER, MERGE', 0)
    a = [b(2:), 0] + [(i, i = 1, n)]
    forall (i = 1:n) want(i) = merge(n, 2*i + 1, i == n)
    call expect('constructors', 0)
    call holds('under a reduction', maxval(cshift(transpose(y), 1, 2) - transpose(y)) == 10)
    call expect('under a reduction', 0)
  end subroutine views

  subroutine masks()
    integer :: i, j
    where (mod(a, 3) == 0)
      a = 0
      b = 1
    elsewhere (mod(a, 3) == 1)
      a = -a
      where (a < -10) a = a + b
    elsewhere
      a = 2
    end where
    forall (i = 1:n) want(i) = merge(2, 0, mod(i, 3) == 2)
    forall (i = 1:10:3) want(i) = -i
    call expect('WHERE', 0)
    forall (i = 1:m, j = 1:m, x(i, j) > 50)
      x(i, j) = 0
      y(i, j) = x(i, j) + 1
    end forall
    forall (i = 1:m, j = 1:m) want2(i, j) = merge(0, 10*i + j, 10*i + j > 50)
    call expect('FORALL', 0)
  end subroutine masks

  subroutine fusion(u, v, length)
    integer, intent(in) :: length, v(length)
    integer, intent(out) :: u(length)
    integer :: between(length)
    between = v + 1
    u = between*2 - between
  end subroutine fusion

  subroutine searches()
    integer :: i
    call holds('NORM2', abs(norm2(1e30*(a - b + 1))/1e30 - sqrt(real(n))) < 1)
    call holds('FINDLOC', findloc(a + b, 10, 1) == 5 .and. all(findloc(x - y, 0, back=.true.) == m))
    call holds('real MAXLOC', maxloc(real(mod(a, 999)), 1) == 998 .and. minval(real(a)) == 1)
    a(:n/2) = pack(b, mod(b, 2) == 0)
    forall (i = 1:n/2) want(i) = 2*i
    call expect('PACK', 0)
    a = unpack(b, mod(b, 2) == 0, 0)
    forall (i = 1:n) want(i) = merge(i/2, 0, mod(i, 2) == 0)
    call expect('UNPACK', 0)
  end subroutine searches

  ! `shift` moves the rows of its right factor up by one.
  subroutine products(p, q, shift)
    real(8), dimension(m, m) :: p, q, shift
    integer :: i, j
    q = y
    forall (i = 1:m, j = 1:m) shift(i, j) = merge(1, 0, j == i + 1)
    p = matmul(shift, transpose(q))
    x = nint(p)
    forall (i = 1:m, j = 1:m) want2(i, j) = merge(0, 10*j + i + 1, i == m)
    call expect('matrix by matrix', 0)
    x(:, 1) = matmul(transpose(y), merge(1, 0, b(:m) == 3))
    a(:m) = matmul(y + 1, merge(1, 0, b(:m) == 3))
    forall (i = 1:m) want2(i, 1) = 30 + i
    forall (i = 1:m) want(i) = 10*i + 4
    call expect('matrix by vector', 0)
  end subroutine products
end module intrinsics

program main
  use intrinsics
  implicit none
  real(8), allocatable, dimension(:, :) :: p, q, shift
  integer :: i

  allocate (p(200, 200), q(200, 200), shift(200, 200))
  call set_up()
  call views()
  call masks()
  call fusion(a, b, n)
  forall (i = 1:n) want(i) = i + 1
  call expect('array between two statements', 0)
  call searches()
  call products(p, q, shift)
  call finish()
end program main
