! Operands that do not conform, whether the second is too short or too long.
!
! RUN: spruce -O0 -fcheck=bounds -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O2 -fcheck=bounds -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O3 -fcheck=bounds -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
include 'cases.inc'

program shapes
  use cases
  implicit none
  real, allocatable :: a(:), b(:), m(:, :), w(:, :), r(:), absent(:)
  integer, allocatable :: v(:)
  integer :: i, n

  n = hidden(4)
  allocate (a(n), b(n + 1), m(n, 2), w(3, n), source=1.0)
  v = [1, 2, 3]

  select case (case_number())
  case (1)
    a(:) = b
    ! CHECK: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: the left side 'a' has extent 4, and the right side 'b' has extent 5
  case (2)
    b(:) = 2*a
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: the left side 'b' has extent 5, and the right side has extent 4
  case (3)
    m(:, :) = transpose(w)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 2: the left side 'm' has extent 2, and the right side has extent 3
  case (4)
    r = a + b
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand 'b' has extent 5, and the array that it goes with has extent 4
  case (5)
    print *, sum(b*(a + 1))
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand has extent 4, and the array that it goes with has extent 5
  case (6)
    r = merge(a, b, a > 0)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand 'b' has extent 5, and the array that it goes with has extent 4
  case (7)
    where (a > 0) b = 0
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand 'b' has extent 5, and the array that it goes with has extent 4
  case (8)
    where (a < 0) a = b
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand 'b' has extent 5, and the array that it goes with has extent 4
  case (9)
    a(v) = b
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand 'b' has extent 5, and the array that it goes with has extent 3
  case (10)
    forall (i=1:2) m(:, i) = w(:, i)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand 'w' has extent 3, and the array that it goes with has extent 4
  case (11)
    call add_to(a, b)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: an operand 'b' has extent 5, and the array that it goes with has extent 4
  case (12)
    a(:) = matmul(w, a)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: the left side 'a' has extent 4, and the right side has extent 3
  case (13)
    print *, matmul(m, w)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}MATMUL: the first argument 'm' has extent 2, and the second 'w' has extent 3
  case (14)
    print *, dot_product(a, b)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}DOT_PRODUCT: the first argument 'a' has extent 4, and the second 'b' has extent 5
  case (15)
    print *, sum(a, mask=b > 0)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: MASK of SUM has extent 5, and its array 'a' has extent 4
  case (16)
    print *, maxloc(b, mask=a > 0)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: MASK of MAXLOC has extent 4, and its array 'b' has extent 5
  case (17)
    print *, sum(m, dim=n)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}DIM of SUM is 4, outside 1:2
  case (18)
    print *, pack(a, b > 0)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: MASK of PACK has extent 5, and its array 'a' has extent 4
  case (19)
    print *, unpack(b, a > 0, b)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: FIELD 'b' of UNPACK has extent 5, and its array has extent 4
  case (20)
    print *, cshift(m, v, dim=2)
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}dimension 1: SHIFT 'v' of CSHIFT has extent 3, and its array 'm' has extent 4
  case (21)
    print *, reshape(a, [n, 2])
    ! CHECK-NEXT: status 2 {{.*}}shapes.f90:[[@LINE-1]]: {{.*}}SOURCE 'a' of RESHAPE has 4 elements, and the result needs 8
  end select
  ! A left side may be reallocated, and an absent operand has no shape.
  r = a
  r = b
  call add_to(a, absent)
  call pass_on(a)
  call pass_on(a, b(2:))
  print *, 'fine', nint(sum(a) + sum(r))
  ! CHECK-NEXT: status 0 fine 13

contains

  elemental subroutine add_to(x, y)
    real, intent(inout) :: x
    real, intent(in), optional :: y
    if (present(y)) x = x + y
  end subroutine add_to

  subroutine pass_on(x, y)
    real :: x(:)
    real, optional :: y(:)
    call add_to(x, y)
  end subroutine pass_on
end program shapes
