! -Warray-temporaries gives one line for each temporary that remains, and no other.
!
! RUN: spruce -O1 -S -emit-llvm -Warray-temporaries %s 2> warnings
! RUN: sed 's/^.*temporaries.f90:\(.*\) warning: array temporary:\(.*\) \[-Warray-temporaries\]$/\1\2/' \
! RUN:   warnings | sort -n -s | FileCheck %s --match-full-lines --implicit-check-not={{.}}
! RUN: not spruce -O1 -c -Warray-temporaries -Werror %s 2>&1 | FileCheck %s --check-prefix=ERROR
! RUN: not test -e temporaries.o
! RUN: spruce -O0 -S -emit-llvm -Warray-temporaries %s 2>&1 | FileCheck %s --check-prefix=O0
! ERROR: temporaries.f90:{{[0-9]+}}:5: error: array temporary:
module temporaries
  implicit none
  type vector
    real, allocatable :: v(:)
  end type vector
  interface
    function f(x)
      real :: x(:), f(size(x))
    end function f
    impure elemental real function next(x)
      real, intent(in) :: x
    end function next
  end interface
contains
  subroutine none(a, b, u, n)
    integer :: n
    real :: a(n), b(n), u(n, n)
    ! O0: temporaries.f90:[[#@LINE+1]]:5: warning: array temporary: expressions are fused only from -O1 up
    a = a + cshift(b, 1)*sum(u, dim=1)
    a(2:n) = a(1:n - 1)/a(1)
    where (a > 0) a = b
    call use(a)
    a = f(b)
  end subroutine none

  subroutine overlaps(a, b, p, q, n)
    integer :: n, i, j
    real :: a(n), b(n)
    real, pointer :: p(:), q(:)
    ! CHECK: [[#@LINE+1]]:5: other elements of 'a' are used
    a = a(int(b))
    ! CHECK: [[#@LINE+1]]:5: a rolling window, since other elements of 'a' are used
    a(2:n - 1) = a(1:n - 2) + a(3:n)
    ! CHECK: [[#@LINE+1]]:5: 'q' may overlap 'p', unless a run-time test rules that out
    p = q
    ! CHECK: [[#@LINE+1]]:5: it holds a mask, since the masked statements cannot share one loop
    where (a > 0)
      ! CHECK: [[#@LINE+1]]:7: other elements of 'b' are used
      b = b(int(a))
    end where
    ! CHECK: [[#@LINE+1]]:5: it holds a mask, since the masked statements cannot share one loop
    forall (i = 1:n, a(n + 1 - i) > 0)
      a(i) = 0
      b(i) = a(n + 1 - i)
    end forall
    forall (j = 1:n)
      ! CHECK: [[#@LINE+1]]:7: a mask or one side must be evaluated before the assignment
      forall (i = 1:j) a(j*j + i) = a(i)
    end forall
  end subroutine overlaps

  subroutine expressions(a, b, u, n)
    integer :: n, i, j
    real :: a(n), b(n), u(n, n), shared(9), anything
    common shared
    ! CHECK: [[#@LINE+1]]:5: an argument, selector or output item needs its value in memory
    call use(a + 1)
    ! CHECK: [[#@LINE+1]]:5: its elements are costly, and each is used many times
    u = spread(exp(a), 1, n)
    ! CHECK: [[#@LINE+1]]:5: an impure procedure must be called once for each element, in order
    a = cshift(next(b), 1)
    ! CHECK: [[#@LINE+1]]:5: its operands may change before its elements are used
    a(:9) = (shared + 1)*anything()
    ! CHECK: [[#@LINE+1]]:5: it holds the values of an array constructor
    a = [((i*j, i = 1, j), j = 1, n)]
    ! CHECK: [[#@LINE+2]]:5: it is the operand of an operation that needs a whole array
    ! CHECK: [[#@LINE+1]]:5: the runtime computes this intrinsic function
    u = reshape(a, [n, n], pad=b)
    a = pack(u, .true., vector=b)
    ! CHECK: [[#@LINE+1]]:5: it holds the result of MATMUL
    a = matmul(u, b) + 1
    ! CHECK: [[#@LINE+1]]:5: it holds the result of a reduction along DIM
    a = sum(u, dim=2) + 1
    ! CHECK: [[#@LINE+1]]:5: it holds the result of PACK
    a = pack(u, u > 0) + 1
    ! CHECK: [[#@LINE+1]]:5: the function may use the variable that its result is assigned to
    u = matmul(u, u)
  end subroutine expressions

  subroutine calls(a, b, list)
    real :: a(:), b(9)
    type(vector) :: list(9)
    ! CHECK: [[#@LINE+1]]:5: an argument is copied if it is not contiguous
    call use(a)
    ! CHECK: [[#@LINE+1]]:5: the function may use the variable that its result is assigned to
    b = f(b)
    ! CHECK: [[#@LINE+1]]:5: it holds the result if the left side turns out not to be contiguous
    a = f(b)
    ! CHECK: [[#@LINE+1]]:5: it holds a function's result, which an expression uses
    b = f(a) + 1
    ! CHECK: [[#@LINE+1]]:5: the runtime does this assignment, and makes one if the sides overlap
    list(2:) = list(:8)
    ! CHECK: [[#@LINE+1]]:5: its type is not plain data
    call other((list))
  end subroutine calls
end module temporaries
