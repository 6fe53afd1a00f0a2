! Arrays of each kind of storage can be printed, those that were moved off the stack included.
!
! RUN: spruce -g %s
! RUN: gdb -batch -nx -ex 'break gdb.f90:23' -ex run -ex 'print given' -ex 'print grown' \
! RUN:   -ex 'print small' -ex 'print automatic(1:3)' -ex 'print large(99999:)' -ex up -ex 'print table' \
! RUN:   ./a.out 2>&1 | FileCheck %s
program debugged
  integer :: table(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  call work(table(2, :), 50000)
contains
  subroutine work(given, n)
    integer :: given(:), n
    integer, allocatable :: grown(:)
    integer :: small(2), automatic(n), large(100000)
    grown = [given, 8]
    small = 7
    automatic = 3
    automatic(2) = 4
    large = 0
    large(100000) = 9

    ! The breakpoint.
    print *, grown, small, sum(automatic), sum(large)
    ! CHECK: Breakpoint 1, {{.*}}work {{.*}}gdb.f90:[[@LINE-1]]
    ! CHECK: = (2, 4, 6)
    ! CHECK-NEXT: = (2, 4, 6, 8)
    ! CHECK-NEXT: = (7, 7)
    ! CHECK-NEXT: = (3, 4, 3)
    ! CHECK-NEXT: = (0, 9)
    ! CHECK: = ((1, 2) (3, 4) (5, 6))
  end subroutine work
end program debugged
