! Rows passed without a copy, halos that may overlap, sparse PACK, and operators on CLASS dummies.
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs -c -Rpass=spruce-array %s 2>&1 | FileCheck %s --check-prefix=REMARK
! CHECK: {{^}}ok{{$}}
include 'checks.inc'
module operands
  implicit none
  type :: pair
    integer, allocatable :: first(:), second(:)
  contains
    procedure :: plus
    generic :: operator(+) => plus
  end type
contains
  pure type(pair) function plus(a, b)
    class(pair), intent(in) :: a, b
    plus%first = a%first + b%second
    plus%second = a%second + b%first
  end function

  subroutine accumulate(n, x)
    integer, intent(in) :: n
    integer, intent(inout) :: x(0:*)
    integer :: i
    do i = 1, n - 1
      x(i) = x(i) + x(i - 1)
    end do
  end subroutine

  subroutine shift_columns(a, to, from, count)
    integer, intent(inout) :: a(:, :)
    integer, intent(in) :: to, from, count
    a(:, to:to + count - 1) = a(:, from:from + count - 1) + 100
  end subroutine
end module

program strided_arguments
  use checks
  use operands
  implicit none
  integer, allocatable :: a(:, :), before(:, :), v(:)
  type(pair) :: p, q
  integer :: i, n, to

  n = 9 + command_argument_count()
  before = reshape([(i, i = 1, 3*n)], [3, n])
  a = before
  ! REMARK-DAG: :[[@LINE+1]]:{{.*}}section passed without a copy [
  call accumulate(4, a(2, n:1:-2))
  call same('a row, summed once', a(2, :), [2, 5, 68, 11, 60, 17, 46, 23, 26])
  call same('other rows', a(1, :) + a(3, :), 2*before(2, :))

  do to = 1, n - 2
    a = before
    call shift_columns(a, to, 4, 3)
    call holds('columns in any overlap', all(a(:, to:to + 2) == before(:, 4:6) + 100))
    call holds('no other column', count(a /= before) == 9)
  end do

  v = [(i, i = 1, 10*n)]
  call same('last alone', pack(v, v == 10*n), [90])
  call same('early ones', pack(v, v < 3), [1, 2])
  call same('across columns', pack(before, mod(before, 8) == 3), [3, 11, 19, 27])
  call same('columns in blocks, and the rest', sum(before(:, 2:8), dim=2), [91, 98, 105])

  p = pair([1, 2], [10, 20])
  q = pair([100, 200], [1000, 2000])
  ! REMARK-DAG: :[[@LINE+1]]:{{.*}}components fused with their consumer
  p = (p + q) + p
  call same('first component', p%first, [1011, 2022])
  call same('second component', p%second, [111, 222])
  call finish()
end program
