! RUN: %hlfir %s | spruce-opt --canonicalize --spruce-prepare-constructors \
! RUN:   --spruce-assign-components | FileCheck %s
module records
  type plain
    real :: x = 0
    real, allocatable :: v(:)
  end type
  type varied
    class(*), allocatable :: v
  end type
  type dual
    real :: v
  contains
    procedure :: copy
    generic :: assignment(=) => copy
  end type
  type pair
    type(dual) :: first, second(2)
  end type
  type owner
    type(dual), allocatable :: part
  end type
contains
  ! CHECK-LABEL: func @_QMrecordsPconstructed(
  ! CHECK-NOT: Initialize
  ! CHECK-LABEL: func @_QMrecordsPinitialized(
  ! CHECK: fir.call @_FortranAInitialize
  subroutine constructed(a, x)
    type(plain) :: a
    a = plain(x)
  end subroutine

  subroutine initialized(a, x)
    type(varied) :: a
    a = varied(x)
  end subroutine

  ! CHECK-LABEL: func @_QMrecordsPassigned(
  ! CHECK-COUNT-2: fir.call @_QMrecordsPcopy
  ! CHECK-NOT: hlfir.assign
  ! CHECK: hlfir.assign {{.*}}Towner
  subroutine assigned(a, b, c, d)
    type(pair) :: a(:), b(:)
    type(owner) :: c, d
    a = b
    c = d
  end subroutine

  elemental subroutine copy(a, b)
    class(dual), intent(inout) :: a
    type(dual), intent(in) :: b
    a%v = b%v
  end subroutine
end module
