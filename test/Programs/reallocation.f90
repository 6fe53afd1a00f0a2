! Reallocation on assignment: bounds, and right-hand sides that read the old allocation.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program reallocation
  use checks
  implicit none
  type :: bag
    integer, allocatable :: v(:)
  end type bag
  type :: crate
    type(bag), allocatable :: loose(:)
    type(bag) :: fixed(3:5)
  end type crate
  type(bag), allocatable :: bags(:)
  type(crate) :: c
  integer, allocatable :: a(:), m(:, :)
  integer, allocatable, target :: t(:)
  integer, pointer :: p(:)
  integer :: src(-2:1), i, k

  k = 2 + command_argument_count()
  src = [5, 6, 7, 8]
  a = src
  call holds('bounds of a whole array', lbound(a, 1) == -2 .and. ubound(a, 1) == 1)
  a = [1, 2, 3, 4]
  call holds('same shape keeps the bounds', lbound(a, 1) == -2 .and. a(1) == 4)
  a = a(-1:)
  call same('a = a(-1:)', a, [2, 3, 4])
  call holds('a section starts at one', lbound(a, 1) == 1)
  a = src + 0
  call holds('an expression starts at one', lbound(a, 1) == 1 .and. a(4) == 8)
  deallocate (a)
  a = (src)
  call holds('parentheses start at one', lbound(a, 1) == 1)
  a = a(k:)
  call same('a = a(2:)', a, [6, 7, 8])
  a = [a, a(1) + size(a)]
  call same('a = [a, x]', a, [6, 7, 8, 9])
  a = [a(4:1:-1), a]*2
  call same('doubling', a, [18, 16, 14, 12, 12, 14, 16, 18])
  a = pack(a, a > 14)
  call same('a = pack(a, mask)', a, [18, 16, 16, 18])
  a = a(2:) - a(:3)
  call same('differences', a, [-2, 0, 2])
  a = 9
  call same('a scalar keeps the shape', a, [9, 9, 9])
  a = a(k:1)
  call holds('empty', allocated(a) .and. size(a) == 0)
  do i = 1, 300
    a = [i, a]
  end do
  call holds('growth', size(a) == 300 .and. a(1) == 300 .and. a(300) == 1)
  a = offset()
  call holds('a function result starts at one', lbound(a, 1) == 1 .and. size(a) == 2)

  allocate (m(0:1, 0:2))
  call ramp(m)
  m = transpose(m)
  call same('same size, other shape', m, reshape([11, 12, 13, 21, 22, 23], [3, 2]))
  call holds('bounds after transpose', lbound(m, 1) == 1 .and. lbound(m, 2) == 1)
  m = matmul(transpose(m), m)
  call same('matmul shrinks its operand', m, reshape([434, 794, 794, 1454], [2, 2]))

  t = [1, 2, 3, 4]
  p => t
  t = t(4:1:-1)*2
  call holds('same shape keeps the storage', associated(p, t))
  call same('seen through the pointer', p, [8, 6, 4, 2])
  p => t(2:4)
  t = p + 1
  call same('pointer into the old storage', t, [7, 5, 3])

  allocate (bags(3))
  do i = 1, 3
    allocate (bags(i)%v(i:2*i), source=i)
  end do
  bags = bags(3:2:-1)
  call holds('records with components', size(bags) == 2 .and. lbound(bags(1)%v, 1) == 3 .and. bags(2)%v(4) == 2)
  bags = [bags, bags(1)]
  bags(1)%v = 0
  call same('appended record is a deep copy', bags(3)%v, [3, 3, 3, 3])
  bags(2:3) = bags(1:2)
  call same('shifted records', bags(3)%v, [2, 2, 2])
  c%loose = c%fixed
  call holds('bounds from a sibling component', lbound(c%loose, 1) == 3 .and. ubound(c%loose, 1) == 5)
  call from_optional(src, src)
  call finish()
contains
  subroutine from_optional(plain, shifted)
    integer, optional :: plain(:), shifted(7:)
    integer, allocatable :: assigned(:)
    class(*), allocatable :: anything(:), molded(:)
    assigned = plain
    anything = plain
    allocate (molded, mold=plain)
    call same('bounds of an optional dummy', [lbound(assigned), lbound(anything), lbound(molded)], [1, 1, 1])
    deallocate (anything)
    anything = shifted
    call same('declared bounds of an optional dummy', lbound(anything), [7])
  end subroutine from_optional

  function offset() result(r)
    integer, allocatable :: r(:)
    allocate (r(8:9), source=1)
  end function offset
end program reallocation
