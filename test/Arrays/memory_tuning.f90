! Alignment of large arrays, and the C allocator's settings.
!
! RUN: spruce -O3 -S -emit-llvm %s -o once.ll && FileCheck %s < once.ll
! RUN: spruce -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=O2
! RUN: spruce -O0 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=O0
! RUN: spruce -O3 %s && ./a.out
!
! The allocator must not come to call itself when IR is optimized twice.
! RUN: spruce -O3 once.ll && ./a.out
!
! CHECK: @_QMstorageElarge = {{.*}} align 64
! CHECK: call {{.*}} @__spruce_malloc(
! CHECK: call {{.*}} @malloc(i64 noundef 16777216)
! O2-NOT: align 64
! O2: call {{.*}} @malloc(i64 noundef 16777216)
! O0-NOT: keep_freed_memory
module storage
  real :: large(1000)
end module storage

program main
  use storage
  implicit none
  real, allocatable :: a(:)
  real, pointer :: p(:)
  integer :: n
  do n = 600, 640
    allocate (a(n + command_argument_count()), p(n))
    if (any(mod([loc(a), loc(p), loc(large)], 64) /= 0)) error stop 1
    deallocate (a)
  end do
  do n = 1, 40
    allocate (a(n*250001 + command_argument_count()))
    if (mod(loc(a), 64) /= 0) error stop 2
    deallocate (a)
  end do
end program main
