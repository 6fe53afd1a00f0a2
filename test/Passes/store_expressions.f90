! RUN: %hlfir %s | spruce-opt --spruce-store-expressions | FileCheck %s

! CHECK-LABEL: func @_QPargument(
! CHECK-NOT: hlfir.elemental
! CHECK: fir.allocmem {{.*}}spruce.reason
! CHECK: spruce.sweep {{.*}}{fresh} value
! CHECK: hlfir.as_expr {{.*}} move
subroutine argument(a)
  real :: a(:)
  call use(a + 1)
end

! CHECK-LABEL: func @_QPimpure(
! CHECK: spruce.sweep {{.*}}{fresh, ordered} value
subroutine impure(a)
  interface
    impure elemental real function next(x)
      real, intent(in) :: x
    end function
  end interface
  real :: a(:)
  call use(next(a))
end

! CHECK-LABEL: func @_QPresult(
! CHECK-NOT: hlfir.eval_in_mem
! CHECK: fir.allocmem !fir.array<9xf32>
! CHECK: fir.save_result
subroutine result()
  interface
    function f()
      real :: f(9)
    end function
  end interface
  call use(f())
end

! CHECK-LABEL: func @_QPallocatable_parts(
! CHECK-NOT: spruce.sweep
! CHECK: hlfir.elemental
subroutine allocatable_parts()
  type owner
    real, allocatable :: x(:)
  end type
  type(owner) :: a(4)
  call other((a))
end
