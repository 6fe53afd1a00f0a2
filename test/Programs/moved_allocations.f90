! What is written under one name is read under another, after the allocation has changed hands.
!
! RUN: spruce -O0 %s && ./a.out | FileCheck %s
! RUN: spruce -O2 %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -flto %s && ./a.out | FileCheck %s
!
! RUN: spruce -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
! IR-LABEL: define {{.*}}Pfrom_result(
! IR: asm sideeffect "", "r,~{memory}
! IR-LABEL: define {{.*}}Pfrom_local(
! IR: asm sideeffect "", "r,~{memory}
! IR-LABEL: define {{.*}}Pexchange(
module moves
  implicit none
  type box
    integer, allocatable :: items(:)
  end type
  real(8), allocatable :: source(:)
contains
  function floored() result(made)
    type(box) :: made
    allocate (made%items(3))
    made%items = floor(source)
  end function

  function copied(given) result(made)
    type(box), intent(in) :: given
    type(box) :: made
    made%items = given%items(1:3)
  end function

  subroutine from_result(held)
    type(box) :: held
    held = floored()
    held = copied(held)
  end subroutine

  integer function from_local(held, first) result(seen)
    integer, allocatable :: held(:), fresh(:)
    integer :: first
    allocate (fresh(4))
    fresh(1) = first
    call move_alloc(fresh, held)
    seen = held(1)
  end function

  subroutine exchange(a, b)
    integer, allocatable :: a(:), b(:), spare(:)
    call move_alloc(a, spare)
    call move_alloc(b, a)
    call move_alloc(spare, b)
  end subroutine

  integer function in_turns(steps) result(seen)
    integer :: steps, step
    integer, allocatable :: old(:), new(:)
    allocate (old(2), new(2))
    old(1) = 1
    do step = 1, steps
      new(1) = 2 * old(1)
      call exchange(old, new)
    end do
    seen = old(1)
  end function
end module

program main
  use moves
  implicit none
  type(box) :: held
  source = [1.5, 2.5, 3.5]
  held%items = [7, 8, 9]
  call from_result(held)
  ! CHECK: {{^}}1 2 3{{$}}
  print '(*(i0, :, 1x))', held%items
  ! CHECK-NEXT: {{^}}41{{$}}
  print '(i0)', from_local(held%items, 41 + command_argument_count())
  ! CHECK-NEXT: {{^}}32 8{{$}}
  print '(i0, 1x, i0)', in_turns(5 + command_argument_count()), in_turns(3)
end program
