! RUN: %hlfir %s | spruce-opt --spruce-reuse-loads --spruce-scalarize-assignments | FileCheck %s

! CHECK-LABEL: func @_QPfill(
! CHECK: spruce.sweep %{{.*}}, %{{.*}} value
! CHECK-NOT: hlfir.assign
subroutine fill(a)
  real :: a(:, :)
  a = 0
end

! CHECK-LABEL: func @_QPreallocate(
! CHECK: fir.if
! CHECK: fir.freemem
! CHECK: fir.allocmem
! CHECK: spruce.sweep
! CHECK-NOT: {{hlfir.assign|fir.freemem}}
subroutine reallocate(a, b)
  real, allocatable :: a(:)
  real :: b(:)
  a = b
end

! CHECK-LABEL: func @_QPold_data_lives_on(
! CHECK-NOT: fir.freemem
! CHECK: spruce.sweep
! CHECK: fir.freemem
subroutine old_data_lives_on(a)
  real, allocatable :: a(:)
  a = a(2:)
end

! CHECK-LABEL: func @_QPshape_is_right(
! CHECK-NOT: fir.allocmem
! CHECK: spruce.sweep
subroutine shape_is_right(a)
  real, allocatable :: a(:)
  a = a + 1
end

! CHECK-LABEL: func @_QPresults(
! CHECK: %[[A:.*]]:2 = hlfir.declare %arg0
! CHECK-NOT: hlfir.eval_in_mem
! CHECK: fir.save_result %{{.*}} to %[[A]]
! The second call can see its left side.
! CHECK: hlfir.eval_in_mem
! CHECK: spruce.sweep
subroutine results(a, b)
  interface
    function f(x)
      real :: f(9), x(9)
    end function
  end interface
  real :: a(9), b(9)
  a = f(b)
  a = f(a)
end

! CHECK-LABEL: func @_QPpolymorphic(
! CHECK-NOT: spruce.sweep
! CHECK: hlfir.assign
subroutine polymorphic(a, b)
  class(*), allocatable :: a(:)
  real :: b(:)
  a = b
end
