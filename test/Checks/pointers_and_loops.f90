! What -fcheck=all adds to the checks of bounds.
!
! RUN: spruce -O0 -fcheck=all -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O2 -fcheck=all -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O3 -fcheck=all -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
include 'cases.inc'

program pointers_and_loops
  use cases
  implicit none
  type :: node
    integer :: value = 0
    type(node), pointer :: next => null()
  end type node
  real, allocatable :: a(:), b(:), x
  real, pointer :: p(:) => null(), q => null()
  character(:), allocatable :: line
  type(node) :: head
  real :: c(3) = 1
  integer :: i, zero
  common /counter/ i

  zero = hidden(0)
  b = c

  select case (case_number())
  case (1)
    a(1) = 1
    ! CHECK: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'a' is not allocated
  case (2)
    a = 1
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'a' is not allocated
  case (3)
    c = a
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'a' is not allocated
  case (4)
    b = a + 1
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'a' is not allocated
  case (5)
    print *, sum(p)
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}pointer 'p' is not associated
  case (6)
    print *, p
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}pointer 'p' is not associated
  case (7)
    c(1) = x
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'x' is not allocated
  case (8)
    q = 1
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}pointer 'q' is not associated
  case (9)
    print *, line//"."
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'line' is not allocated
  case (10)
    print *, head%next%value
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}pointer 'head%next' is not associated
  case (11)
    call needs(a)
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'a' is not allocated
  case (12)
    allocate (b(2))
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'b' is already allocated
  case (13)
    deallocate (a)
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}'a' is not allocated
  case (14)
    do i = 1, 3, zero; c(1) = i; end do
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}the step of a DO loop is zero
  case (15)
    do i = 1, 3, zero; if (c(i) > 5) exit; end do
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}the step of a DO loop is zero
  case (16)
    do concurrent(i=1:3:zero); c(i) = 0; end do
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}the step of a DO loop is zero
  case (17)
    do i = 1, 3; call change_counter(); end do
    ! CHECK-NEXT: status 2 {{.*}}pointers_and_loops.f90:[[@LINE-1]]: {{.*}}DO variable 'i' was changed from 1 to 7 in its loop
  end select
  ! These need no storage.
  call may_take(a, q)
  p => null()
  head = node(1, head%next)
  a = b
  print *, 'fine', allocated(x), associated(q)
  ! CHECK-NEXT: status 0 fine F F

contains

  subroutine needs(y)
    real :: y(:)
    print *, y
  end subroutine needs

  subroutine may_take(y, z)
    real, optional :: y(:), z
    if (present(y) .or. present(z)) error stop
  end subroutine may_take

  subroutine change_counter()
    integer :: alias
    common /counter/ alias
    alias = 7
  end subroutine change_counter
end program pointers_and_loops
