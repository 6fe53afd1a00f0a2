! RUN: %hlfir %s | spruce-opt --spruce-shortcut-runtime | FileCheck %s

module types
  type bag
    integer :: n = 1
    real, allocatable :: v(:)
  end type
  type watched
    integer :: n
  contains
    final :: forget
  end type
contains
  subroutine forget(w)
    type(watched) :: w
  end
end

! The runtime stays for what direct code declines, and supplies the initial value.
! CHECK-LABEL: func @_QPmake(
! CHECK: fir.address_of(@_QQprototype_QMtypesTbag)
! CHECK: fir.call @__spruce_allocate(
! CHECK: } else {
! CHECK: fir.call @_FortranAAllocatableAllocate(
! CHECK: fir.call @__spruce_remember(
subroutine make(a, n)
  use types, only: bag
  type(bag), allocatable :: a(:)
  allocate (a(n))
end

! CHECK-LABEL: func @_QPclone(
! CHECK: fir.call @__spruce_allocate_from(
! CHECK: fir.call @_QQduplicate_QMtypesTbag(
subroutine clone(p, b)
  use types
  type(bag), pointer :: p
  type(bag) :: b
  allocate (p, source=b)
end

! CHECK-LABEL: func @_QPdiscard(
! CHECK: fir.call @__spruce_can_free(
! CHECK: fir.call @_QQfree_QMtypesTbag(
! CHECK: fir.call @__spruce_free(
subroutine discard(a)
  use types
  type(bag), allocatable :: a(:)
  deallocate (a)
end

! CHECK-LABEL: func @_QPmove(
! CHECK: fir.call @__spruce_free(
! CHECK: fir.call @__spruce_move(
subroutine move(a, b)
  real, allocatable :: a(:), b(:)
  call move_alloc(a, b)
end

! CHECK-LABEL: func @_QPreset(
! CHECK: fir.call @_QQfree_QMtypesTbag(
! CHECK: fir.call @__spruce_initialize(
subroutine reset(a)
  use types
  type(bag), intent(out) :: a(:)
end

! CHECK-LABEL: func @_QPsame_target(
! CHECK-NOT: fir.call
logical function same_target(p, q)
  real, pointer :: p, q
  same_target = associated(p, q)
end

! CHECK-LABEL: func @_QPleft_alone(
! CHECK-NOT: __spruce
! CHECK: fir.call @_FortranAPointerIsAssociatedWith(
! CHECK-NOT: __spruce
! CHECK: return
subroutine left_alone(w, other, poly, p, q)
  use types
  type(watched), allocatable :: w, other
  class(bag), allocatable :: poly
  real, pointer :: p(:), q(:)
  if (associated(p, q)) allocate (poly)
  call move_alloc(other, w)
  deallocate (w, poly)
end
