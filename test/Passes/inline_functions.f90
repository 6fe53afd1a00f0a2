! RUN: %hlfir %s | spruce-opt --spruce-raise-where --spruce-raise-intrinsics --spruce-raise-loops \
! RUN:   --canonicalize='region-simplify=disabled' --spruce-inline-functions \
! RUN:   --spruce-forward-arguments | FileCheck %s
! RUN: spruce -O2 -c -Rpass-missed=spruce-array %s 2>&1 | FileCheck %s --check-prefix=MISSED
module functions
  type vector
    real, allocatable :: v(:)
  end type
contains
  ! Neither a result nor an argument is put in memory.
  ! CHECK-LABEL: func @_QMfunctionsPfused(
  ! CHECK-NOT: {{fir.call|hlfir.eval_in_mem|hlfir.associate|hlfir.copy_in|fir.allocmem|spruce.nest}}
  ! CHECK: {{^}}  }
  subroutine fused(a, b)
    real :: a(:), b(:, :)
    a = twice(a + 1)
    a = a + pieces(2*a)
    b = b + columns(a + 1, a)
    a = scaled(a) + scaled(a, 2.0)
    call add_to(a, 3*a)
  end subroutine

  ! A loop over all the elements needs no test of its range.
  ! CHECK-LABEL: func @_QMfunctionsPcovered(
  ! CHECK-NOT: {{fir.call|fir.if}}
  ! CHECK: {{^}}  }
  subroutine covered(a, b)
    real :: a(:), b(:, :)
    b = columns(a, a)
  end subroutine

  ! CHECK-LABEL: func @_QMfunctionsPrecord(
  ! CHECK-NOT: fir.call @_QM
  ! CHECK: arith.negf
  subroutine record(a)
    type(vector) :: a
    a = negated(a)
  end subroutine

  ! A scalar procedure is inlined in a loop, and elsewhere left to LLVM.
  ! CHECK-LABEL: func @_QMfunctionsPscalars(
  ! CHECK: hlfir.elemental
  ! CHECK-NOT: fir.call
  ! CHECK: fir.if
  ! CHECK: hlfir.yield_element
  ! CHECK: fir.call @_QMfunctionsPlimited
  subroutine scalars(a)
    real :: a(:)
    a = limited(a)
    a(1) = limited(a(2))
  end subroutine

  ! CHECK-LABEL: func @_QMfunctionsPcalled(
  ! CHECK: fir.call @_QMfunctionsPpieces
  ! CHECK: fir.call @_QMfunctionsPrunning
  ! CHECK: fir.call @_QMfunctionsPof_target
  ! CHECK: fir.call @_QMfunctionsPrepeated
  ! CHECK-COUNT-2: fir.call @_QMfunctionsPadd_to
  subroutine called(a, b)
    real :: a(:), b(:)
    a = pieces(b)
    ! MISSED: :[[#@LINE+1]]:5: {{.*}} not inlined before fusion: its result is not defined element by
    a = 1 + running(b)
    ! MISSED: :[[#@LINE+1]]:5: {{.*}} not inlined before fusion: it has a variable that can change
    a = 1 + of_target(b)
    ! MISSED: :[[#@LINE+1]]:5: {{.*}} not inlined before fusion: it may call itself
    a = 1 + repeated(b, 2)
    call add_to(a, b)
    !dir$ noinline
    call add_to(a, 2*b)
  end subroutine

  ! CHECK-LABEL: func @_QMfunctionsPtwice(
  ! CHECK-NOT: .inlined
  function twice(x) result(r)
    real, intent(in) :: x(:)
    real :: r(size(x))
    r = 2*x
  end function

  function pieces(x) result(r)
    real :: x(:), r(size(x))
    r(2:) = x(2:) - x(:size(x) - 1)
    r(1) = 0
  end function

  function columns(x, y) result(r)
    real :: x(:), y(:), r(size(x), size(y))
    do j = 1, size(y)
      r(:, j) = x*y(j)
    end do
  end function

  function scaled(x, by) result(r)
    real, contiguous, intent(in) :: x(:)
    real, optional :: by
    real, allocatable :: r(:)
    r = x
    if (present(by)) r = r*by
  end function

  subroutine add_to(x, y)
    real :: x(:), y(:)
    x = x + y
  end subroutine

  elemental real function limited(x)
    real, value :: x
    limited = 0
    if (x < 0) return
    limited = x
  end function

  function running(x) result(r)
    real :: x(:), r(size(x))
    r(1) = x(1)
    do i = 2, size(x)
      r(i) = r(i - 1) + x(i)
    end do
  end function

  function of_target(x) result(r)
    real, target :: x(:)
    real :: r(size(x))
    r = x
  end function

  recursive function repeated(x, n) result(r)
    real :: x(:), r(size(x))
    r = x
    if (n > 0) r = repeated(x, n - 1)
  end function

  type(vector) function negated(x) result(r)
    type(vector), intent(in) :: x
    r%v = -x%v
  end function
end module
