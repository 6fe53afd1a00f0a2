! RUN: spruce -g -fcheck=bounds -I %S/Inputs %s
! RUN: not --crash ./a.out 1 2>&1 | FileCheck %s --check-prefixes=SIGNAL,LINES
! RUN: not ./a.out 2 2>&1 | FileCheck %s --check-prefix=BOUNDS
! RUN: not --crash %with_small_stack ./a.out 3 2>&1 | FileCheck %s --check-prefix=STACK
! RUN: spruce -g -O2 -fbacktrace -I %S/Inputs %s
! RUN: not --crash ./a.out 1 2>&1 | FileCheck %s --check-prefixes=SIGNAL,LINES
! RUN: spruce -I %S/Inputs %s && not --crash ./a.out 1 2>&1 | FileCheck %s --check-prefixes=SIGNAL,NAMES
! RUN: spruce -fno-backtrace -I %S/Inputs %s && not --crash ./a.out 1 2>&1 | not grep Backtrace
!
! An object with checks needs no library of Spruce's.
! RUN: spruce -c -fcheck=bounds -I %S/Inputs %s && flang backtrace.o
! RUN: not ./a.out 2 2>&1 | FileCheck %s --check-prefix=ALONE --implicit-check-not=Backtrace
! ALONE: Fortran runtime error: subscript 5
include 'cases.inc'

module hazards
contains
  subroutine poke(p, i)
    integer, pointer, volatile :: p(:)
    p(i) = 1
    ! SIGNAL: Program received signal SIGSEGV
    ! LINES: #0 0x{{.*}} in hazards::poke at {{.*}}backtrace.f90:[[@LINE-2]]
    ! NAMES: #0 0x{{.*}} in hazards::poke{{$}}
    ! BOUNDS: Fortran runtime error: subscript 5
    ! BOUNDS: #0 0x{{.*}} in hazards::poke at {{.*}}backtrace.f90:[[@LINE-5]]
  end subroutine poke

  recursive subroutine forever()
    call forever()
    ! STACK: SIGSEGV: segmentation fault, from a bad address or a full stack
    ! STACK: #63 {{.*}}hazards::forever
  end subroutine forever
end module hazards

program backtrace
  use cases
  use hazards
  use iso_c_binding
  integer, pointer, volatile :: p(:)
  call c_f_pointer(transfer(8_c_intptr_t, c_null_ptr), p, [4])
  if (case_number() == 3) call forever()
  call poke(p, 3 + case_number())
  ! LINES-NEXT: #1 0x{{.*}} in the main program at {{.*}}backtrace.f90:[[@LINE-1]]
  print *, 'carried on'
end program backtrace
