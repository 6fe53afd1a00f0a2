! A complex part of a whole array assigned from the same part of a section of that array.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

subroutine flip(z)
  complex :: z(4)
  z%re = z(4:1:-1)%re + 1.0
end subroutine flip

program whole_part_and_section
  use checks
  implicit none
  complex :: z(4) = [(1, 0), (2, 0), (3, 0), (4, 0)]
  call flip(z)
  call same('reversed real parts', nint(real(z)), [5, 4, 3, 2])
  call finish()
end program whole_part_and_section
