! RUN: %hlfir %s | spruce-opt --canonicalize --spruce-inline-argument-copies | FileCheck %s
module callees
  type owner
    real, allocatable :: v(:)
  end type
contains
  ! CHECK-LABEL: func @_QMcalleesPboth_ways(
  ! CHECK: fir.is_contiguous_box
  ! CHECK: fir.if
  ! CHECK: spruce.sweep
  ! CHECK: fir.call
  ! CHECK: fir.if
  ! CHECK: spruce.sweep
  ! CHECK-NOT: hlfir.copy_out
  subroutine both_ways(a)
    real :: a(:)
    call unknown(a)
  end subroutine

  ! CHECK-LABEL: func @_QMcalleesPonly_in(
  ! CHECK: spruce.sweep
  ! CHECK: fir.call
  ! CHECK-NOT: spruce.sweep
  subroutine only_in(a)
    real :: a(:)
    call reads(a)
  end subroutine

  ! CHECK-LABEL: func @_QMcalleesPonly_out(
  ! CHECK-NOT: spruce.sweep
  ! CHECK: fir.call
  ! CHECK: spruce.sweep
  subroutine only_out(a)
    real :: a(:)
    call writes(a)
  end subroutine

  ! The elements that the dummy does not reach must survive.
  ! CHECK-LABEL: func @_QMcalleesPpartly_out(
  ! CHECK: spruce.sweep
  ! CHECK: fir.call
  ! CHECK: spruce.sweep
  subroutine partly_out(a)
    real :: a(:)
    call writes_two(a)
  end subroutine

  ! CHECK-LABEL: func @_QMcalleesPallocatable_parts(
  ! CHECK: hlfir.copy_in
  subroutine allocatable_parts(a)
    type(owner) :: a(:)
    call other(a)
  end subroutine

  subroutine reads(x)
    real, intent(in) :: x(*)
  end subroutine

  subroutine writes(x)
    real, intent(out), contiguous :: x(:)
    x = 0
  end subroutine

  subroutine writes_two(x)
    real, intent(out) :: x(2)
    x = 0
  end subroutine
end module
