! RUN: %hlfir %s | spruce-opt --spruce-block-lists --canonicalize | FileCheck %s
! RUN: spruce -O1 -c -Rpass=spruce-array -Rpass-missed=spruce-array %s 2>&1 | FileCheck %s --check-prefix=TOLD

! Output asks for room first. The loop itself stays, for the trips that are left.
! CHECK-LABEL: func @_QPpairs(
! CHECK: call @__spruce_transfer_block
! CHECK: fir.iterate_while
! CHECK: spruce.nest
! CHECK-COUNT-2: llvm.intr.memcpy
! CHECK: call @__spruce_transfer_block
! CHECK: fir.do_loop
! CHECK-COUNT-2: call @_FortranAioOutputDescriptor
subroutine pairs(x, k, n)
  real(8) :: x(:)
  integer :: k(:)
  ! TOLD: [[@LINE+1]]:{{.*}} implied DO transferred in blocks
  write (10) (x(i), k(i), i = 1, n)
end

! CHECK-LABEL: func @_QPshort_inner_loop(
! CHECK: call @__spruce_transfer_block
! CHECK-COUNT-2: spruce.nest
! CHECK: llvm.intr.memcpy
! CHECK-NOT: {{memcpy|transfer_block}}
! CHECK: return
subroutine short_inner_loop(x, n)
  real :: x(:, :)
  read (10, end=1) ((x(i, j), i = 1, 3), j = 1, n)
1 end

! A trip may be too long at run time, so the inner loop has blocks too.
! CHECK-LABEL: func @_QPinvariant_inner_loop(
! CHECK: call @__spruce_transfer_block
! CHECK: fir.do_loop
! CHECK: call @__spruce_transfer_block
subroutine invariant_inner_loop(x, m, n)
  real :: x(:, :)
  read (10) ((x(i, j), i = 1, m), j = 1, n)
end

! CHECK-LABEL: func @_QPbound_is_read(
! CHECK-NOT: transfer_block
! CHECK: call @_FortranAioInputDescriptor
! CHECK: call @__spruce_transfer_block
subroutine bound_is_read(x, m, n)
  real :: x(:, :)
  read (10) (m, (x(i, j), i = 1, m), j = 1, n)
end

! CHECK-LABEL: func @_QPleft_alone(
! CHECK-NOT: transfer_block
! CHECK: return
subroutine left_alone(x, s, n)
  type pair
    integer :: a, b
  end type
  type(pair) :: p(10)
  real :: x(:)
  real, volatile :: v(10)
  character(*) :: s(:)
  write (10, *) (x(i), i = 1, n)
  ! TOLD: [[@LINE+1]]:{{.*}} item by item: an item calls a procedure that is not pure
  write (10) (x(next(i)), i = 1, n)
  ! TOLD: [[@LINE+1]]:{{.*}} item by item: the size of an item is not known ahead of the loop
  read (10) (s(i), i = 1, n)
  ! TOLD: [[@LINE+1]]:{{.*}} item by item: an item has a derived type
  read (10) (p(i), i = 1, n)
  read (10) (x(1:i), i = 1, n)
  read (10) (v(i), i = 1, n)
end
