! RUN: %hlfir %s | spruce-opt --spruce-hoist-descriptors | FileCheck %s

module types
  type holder
    real, pointer :: p(:)
    type(holder), pointer :: next
  end type
end

! With no trips, `next` may be null.
! CHECK-LABEL: func @_QPhoisted(
! CHECK: fir.if
! CHECK: fir.load {{.*}}!fir.ptr<!fir.array<?xf32>>>>{{$}}
! CHECK: fir.do_loop
! CHECK-NOT: fir.load {{.*}}!fir.box
subroutine hoisted(h, n)
  use types
  type(holder) :: h
  do i = 1, n
    h%next%p(i) = i
  end do
end

! CHECK-LABEL: func @_QPguarded(
! CHECK-NOT: fir.load {{.*}}!fir.box
! CHECK: fir.do_loop
subroutine guarded(h, n, valid)
  use types
  type(holder) :: h
  logical :: valid
  do i = 1, n
    if (valid) h%next%p(i) = i
  end do
end

! CHECK-LABEL: func @_QPchanged(
! CHECK-NOT: fir.load {{.*}}!fir.box
! CHECK: fir.do_loop
subroutine changed(p, n)
  real, pointer :: p(:)
  do i = 1, n
    p(1) = i
    p => p(2:)
  end do
end

! The callee may know the pointer by another name.
! CHECK-LABEL: func @_QPcalls(
! CHECK-NOT: fir.load {{.*}}!fir.box
! CHECK: fir.do_loop
subroutine calls(p, n)
  real, pointer :: p(:)
  do i = 1, n
    p(i) = i
    call anything()
  end do
end
