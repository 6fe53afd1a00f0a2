! RUN: %hlfir %s | spruce-opt --canonicalize --spruce-inline-functions | FileCheck %s
module functions
  type vector
    real, allocatable :: v(:)
  end type
contains
  ! Neither the result nor the argument is put in memory.
  ! CHECK-LABEL: func @_QMfunctionsPinlined(
  ! CHECK-NOT: {{fir.call|hlfir.eval_in_mem|hlfir.associate}}
  ! CHECK: arith.mulf
  ! CHECK-NOT: {{fir.call|hlfir.eval_in_mem|hlfir.associate}}
  subroutine inlined(a)
    real :: a(:)
    a = twice(a + 1)
  end subroutine

  ! CHECK-LABEL: func @_QMfunctionsPrecord(
  ! CHECK-NOT: fir.call @_QM
  ! CHECK: arith.negf
  subroutine record(a)
    type(vector) :: a
    a = negated(a)
  end subroutine

  ! CHECK-LABEL: func @_QMfunctionsPcalled(
  ! CHECK: fir.call @_QMfunctionsPtwo_statements
  ! CHECK: fir.call @_QMfunctionsPof_target
  subroutine called(a)
    real :: a(:)
    a = two_statements(a)
    a = of_target(a)
  end subroutine

  function twice(x) result(r)
    real, intent(in) :: x(:)
    real :: r(size(x))
    r = 2*x
  end function

  function two_statements(x) result(r)
    real :: x(:), r(size(x))
    r = x
    r(1) = 0
  end function

  function of_target(x) result(r)
    real, target :: x(:)
    real :: r(size(x))
    r = x
  end function

  type(vector) function negated(x) result(r)
    type(vector), intent(in) :: x
    r%v = -x%v
  end function
end module
