! -Rpass=spruce-array tells each decision, at the place of its statement.
!
! RUN: spruce -O2 -S -emit-llvm -Rpass=spruce-array %s 2> remarks
! RUN: sed -n 's/^.*remarks.f90:\(.*\) \[-Rpass.*=spruce-array\]$/\1/p' remarks | FileCheck %s
! RUN: spruce -O1 -S -emit-llvm %s 2>&1 | count 0
module remarks
  implicit none
  type vector
    real, allocatable :: v(:)
  end type vector
contains
  subroutine plans(a, u, w, p, q, names, n, k)
    integer :: n, k
    real :: a(n), u(n, n), w(n, n)
    character(4) :: names(n)
    real, pointer :: p(:), q(:)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place{{$}}
    a = a + 1
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place, backward along dimension 1: other elements of 'a' are used
    a(2:n) = a(1:n - 1) + 1
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place, with dimension 2 innermost: other
    u(1:n - 1, 2:n - 1) = u(2:n, 1:n - 2) + u(2:n, 3:n)
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place, in a direction that a run-time test picks
    a(1 + k:9 + k) = a(1:9) + 1
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place by memmove
    a(2:99) = a(1:98)
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place, after copying a scalar that it overwrites
    names = names(2)(2:)
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned through a rolling window: other elements of 'a' are used
    a(2:n - 1) = a(1:n - 2) + a(3:n)
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned through a temporary: other elements of 'a' are used
    a = a(int(w(:, 1)))
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+2]]:5: remark: assigned in place if a run-time test allows, else assigned through a temporary: 'q' may overlap 'p'
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: loop has a version for operands of unit stride
    p = q + 1
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+2]]:5: remark: TRANSPOSE is a view of its operand
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place, in tiles
    u = transpose(w)
  end subroutine plans

  subroutine groups(a, b, p, q, n)
    integer :: n, i, j
    real :: a(n), b(n), t(n)
    real, pointer :: p(:), q(:)
    type(vector) :: list(3)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: kept in a scalar, in one loop nest with 1 more{{$}}
    t = a + 1
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place, in one loop nest with 1 more{{$}}
    b = t*t
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: assigned in place, in one loop nest with 1 more, if a run-time test allows
    p = p + 1
    q = 2*p
    call apart()
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: kept in a scalar, in one loop nest with 3 more
    where (a > 1)
      ! CHECK-DAG: {{^}}[[#@LINE+1]]:7: remark: assigned in place, in one loop nest with 3 more
      b = 1
      ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: kept in a scalar, in one loop nest with 3 more
    elsewhere (a > 0)
      b = 2
    end where
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: left to the general lowering: it is not an intrinsic assignment of plain data
    where (a(:3) > 0)
      list = list(1)
    end where
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: FORALL left to the general lowering: its bounds are not known before it starts
    forall (j = 1:n)
      forall (i = 1:j) a(j*j + i) = 0
    end forall
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: FORALL left to the general lowering: it holds more than intrinsic
    forall (j = 1:3) list(j) = list(1)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: FORALL left to the general lowering: a left side changes shape
    forall (j = 1:3) a(j*j:j*j + j) = 0
  end subroutine groups

  subroutine intrinsics(a, b, u, w, small, words, n)
    integer :: n
    real :: a(n), b(n), u(n, n), w(n, n), small(3, 3)
    character(*) :: words(:)
    ! CHECK-DAG: {{^}}[[#@LINE+2]]:5: remark: CSHIFT is a view of its operand
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: loop is cut where a shift wraps, or an operand ends
    a = cshift(b, 1)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: SUM is a loop, fused with its operands
    a(1) = sum(b)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: MAXVAL is left to the runtime, for its type
    words(1) = maxval(words)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: array constructor fused with its consumer
    a(:2) = [b(2), b(1)]
    ! CHECK-DAG: {{^}}[[#@LINE+2]]:5: remark: PACK is inline
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: result written straight into the left side
    a = pack(u, w > 0)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: MATMUL is a short sum for each element
    small = matmul(small, small)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: MATMUL is a sum of columns
    a = matmul(u, b)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: MATMUL is a dot product for each element
    a = matmul(b, u)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: MATMUL is a register-blocked kernel
    u = matmul(w, w)
  end subroutine intrinsics

  subroutine calls(a, u, x, s, t)
    real, allocatable :: a(:)
    real :: u(:, :)
    type(vector) :: x
    character(*) :: s, t
    procedure(negated) :: elsewhere
    ! CHECK-DAG: {{^}}[[#@LINE+2]]:5: remark: function inlined before fusion
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: left side reallocated inline, if its shape differs
    a = twice(u(:, 1))
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: result's components fused with their consumer
    x = negated(x)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: result moved into the left side
    x = elsewhere(x)
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: section passed without a copy, if its columns are contiguous
    call clear(u(:9, :9))
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: argument copied by inline loops, if it is not contiguous
    call other(u)
    ! CHECK-DAG: {{^}}[[#@LINE+2]]:5: remark: TRIM is a view of its operand
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: concatenated in place
    s = trim(s)//t
    ! CHECK-DAG: {{^}}[[#@LINE+1]]:5: remark: concatenated in a temporary: an operand may overlap the left side
    s = t//s
  end subroutine calls

  function twice(x)
    real, intent(in) :: x(:)
    real :: twice(size(x))
    twice = 2*x
  end function twice

  type(vector) function negated(x)
    type(vector), intent(in) :: x
    negated%v = -x%v
  end function negated

  subroutine clear(x)
    real :: x(9, 9)
    x = 0
  end subroutine clear
end module remarks
