! Large arrays that DATA sets in part, of each type. None is built element by element.
!
! RUN: spruce -O0 -g -fspruce-verify-phases -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -S -emit-llvm -I %inputs %s -mmlir --mlir-print-ir-after-all 2>&1 \
! RUN:   | FileCheck %s --check-prefix=FOLDED
! CHECK: {{^}}ok{{$}}
! FOLDED: IR Dump After FoldInitialValues
! FOLDED: llvm.mlir.constant
! FOLDED-NOT: insert_on_range {{.*}}!fir.array<{{300|20x15}}x
include 'checks.inc'

module tables
  implicit none
  type entry
    integer(1) :: small
    character(2) :: code
    complex :: z
    real(8) :: weights(3)
  end type entry
  type holder
    real :: values(300)
  end type holder
  type link
    integer :: n
    integer, pointer :: to
  end type link
  integer :: slots(300), bits(300), i
  real(8) :: grid(20, 15)
  real :: overlay(300)
  logical(2) :: flags(300)
  complex(8) :: roots(20, 15)
  character(3) :: names(20, 15)
  character(2, 4) :: wide(300)
  type(entry) :: entries(20, 15)
  type(holder) :: held
  type(link) :: links(100)
  integer, target :: aim = 5
  common /store/ grid, roots, slots, flags
  equivalence (bits, overlay)
  data slots(1), (slots(i), i = 100, 200), slots(300) /3, 101*-1, 4/
  data grid(2, 3), grid(20, 14), grid(1, 15) /1.5d0, 2*-2d0/
  data flags(7) /.true./, roots(3, 2) /(1d0, 2d0)/
  data names(1, 1), names(4, 9) /'a', 'xyz'/, wide(299) /4_'hi'/
  data overlay(2) /1.0/, bits(3) /8/
  data entries(2, 3) /entry(1, 'ab', (3, 4), [5, 6, 7])/, entries(20, 15)%weights(2) /8/
  data held%values(9) /2.5/
  data links(50)%n /6/, links(50)%to /aim/
end module tables

program main
  use checks
  use tables
  implicit none
  call same('integers', slots([1, 2, 99, 100, 200, 201, 300]), [3, 0, 0, -1, -1, 0, 4])
  call holds('reals', grid(2, 3) == 1.5 .and. grid(20, 14) == -2 .and. grid(1, 15) == -2 .and. sum(grid) == -2.5)
  call holds('logicals', logical(flags(7)) .and. count(flags) == 1)
  call holds('complex', roots(3, 2) == (1, 2) .and. sum(roots) == (1, 2))
  call holds('strings', names(1, 1) == 'a' .and. names(4, 9) == 'xyz' .and. wide(299) == 4_'hi')
  call same('equivalence', bits(:4), [0, transfer(1.0, 0), 8, 0])
  call holds('records', entries(2, 3)%small == 1 .and. entries(2, 3)%code == 'ab' &
             .and. entries(2, 3)%z == (3, 4) .and. all(entries(2, 3)%weights == [5, 6, 7]) &
             .and. sum(entries%weights(2)) == 14)
  call holds('component', held%values(9) == 2.5 .and. sum(held%values) == 2.5)
  call holds('pointers', links(50)%n == 6 .and. associated(links(50)%to, aim))
  call finish()
end program main
