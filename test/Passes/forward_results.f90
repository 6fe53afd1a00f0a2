! RUN: %hlfir %s | spruce-opt --canonicalize --spruce-inline-functions --spruce-forward-results \
! RUN:   | FileCheck %s
module results
  type vector
    real, allocatable :: v(:)
  end type
  type finalized
    real, allocatable :: v(:)
  contains
    final :: finish
  end type
  interface
    module function elsewhere()
      type(vector) :: elsewhere
    end function
    module function with_finalizer()
      type(finalized) :: with_finalizer
    end function
    module subroutine finish(x)
      type(finalized), intent(inout) :: x
    end subroutine
  end interface
contains
  ! Only the left side's component is assigned, and nothing is left to destroy.
  ! CHECK-LABEL: func @_QMresultsPfused(
  ! CHECK-NOT: fir.call
  ! CHECK: hlfir.assign {{.*}} realloc
  ! CHECK-NOT: {{fir.call|hlfir.assign}}
  subroutine fused(a, b)
    type(vector) :: a, b
    a = add(add(a, b), b)
  end subroutine

  ! CHECK-LABEL: func @_QMresultsPmoved(
  ! CHECK: fir.save_result
  ! CHECK-COUNT-3: fir.copy
  ! CHECK-NOT: hlfir.assign
  ! CHECK: fir.call @_FortranADestroy
  subroutine moved(a)
    type(vector) :: a
    a = elsewhere()
  end subroutine

  ! CHECK-LABEL: func @_QMresultsPcopied(
  ! CHECK-NOT: fir.copy
  ! CHECK-COUNT-2: hlfir.assign
  subroutine copied(a, list)
    type(finalized) :: a
    type(vector) :: list(3)
    a = with_finalizer()
    list = elsewhere()
  end subroutine

  ! CHECK-LABEL: func @_QMresultsPadd(
  type(vector) function add(x, y) result(r)
    type(vector), intent(in) :: x, y
    r%v = x%v + y%v
  end function
end module
