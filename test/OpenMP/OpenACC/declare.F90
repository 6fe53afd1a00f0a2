! Checks DECLARE and ROUTINE for a module in another file.
!
! UNSUPPORTED: gpu=simulated
! RUN: spruce -fopenacc -DMODULE -c %s -o m.o && spruce -fopenacc %s m.o && ./a.out | FileCheck %s
! RUN: %offload -fopenacc -O2 -DMODULE -c %s -o m.o
! RUN: %offload -fopenacc -O2 %s m.o && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
#ifdef MODULE
module state
  implicit none
  integer :: table(3) = [1, 2, 3], level
  integer, allocatable :: field(:)
  !$acc declare copyin(table) create(level, field)
contains
  integer function look_up(i)
    !$acc routine seq
    integer, value :: i
    look_up = table(i) * level + field(i)
  end function
end module
#else
program main
  use state
  use openacc
  implicit none
  integer :: i, size, a(3)
  do size = 3, 4
    allocate (field(size))
    if (.not. acc_is_present(field)) error stop 1
    field = 100 * size
    !$acc update device(field)
    call check(100 * size)
    deallocate (field)
  end do
  field = [5, 5, 5]
  !$acc update device(field)
  call check(5)
  print '(a)', 'ok'
contains
  subroutine check(base)
    integer :: base
    !$acc serial
    level = 10
    !$acc end serial
    call fill(a)
    !$acc update self(level)
    if (any(a /= base + [10, 20, 30]) .or. level /= 10) error stop 2
  end subroutine
  subroutine fill(x)
    integer :: x(3)
    !$acc declare copyout(x)
    !$acc parallel loop present(x)
    do i = 1, 3
      x(i) = look_up(i)
    end do
  end subroutine
end program
#endif
