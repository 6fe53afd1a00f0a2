! Consecutive array statements that must not simply be merged into one loop.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module steps
  implicit none
contains
  subroutine through_pointers(a, b, c)
    integer, pointer, intent(in) :: a(:), b(:), c(:)
    a = a + 10
    b = c*2
  end subroutine through_pointers

  subroutine unequal(a, b)
    integer, intent(inout) :: a(:), b(:)
    a = a + 10
    b = b + 20
  end subroutine unequal
end module steps

program fusion_hazards
  use checks
  use steps
  implicit none
  integer, target :: a(6), b(6)
  integer, pointer :: p(:), q(:), r(:)
  integer, allocatable :: d(:), e(:)
  integer :: n, s, i

  n = 6 + command_argument_count()
  call ramp(a)
  b = 0
  a(1:n-1) = a(1:n-1)*10
  b(1:n-1) = a(2:n)
  call same('reads ahead of the first statement', b, [20, 30, 40, 50, 6, 0])
  call ramp(a)
  b(2:n) = a(1:n-1)
  a(2:n) = 0
  call same('overwrites behind the first statement', b(2:6), [1, 2, 3, 4, 5])
  call ramp(a)
  a = a*2
  b = a + a(n)
  call same('last element', b, [14, 16, 18, 20, 22, 24])
  call ramp(a)
  a = a + 1
  s = sum(a)
  b = s - a
  call same('reduction in between', b, [25, 24, 23, 22, 21, 20])
  call ramp(a)
  s = 2
  a = a*s
  s = 5
  b = a + s
  call same('scalar changes in between', b, [7, 9, 11, 13, 15, 17])
  call ramp(a)
  b = a + 1
  a(3) = 0
  a = a + b
  call same('element changes in between', a, [3, 5, 4, 9, 11, 13])
  call ramp(a)
  p => a(1:5)
  q => b(1:5)
  r => a(2:6)
  call through_pointers(p, q, r)
  call same('pointers overlap across statements', b(1:5), [24, 26, 28, 30, 12])
  call ramp(a)
  call ramp(b)
  call unequal(a(1:n-4), b(1:n-1))
  call same('different extents', [a, b], [11, 12, 3, 4, 5, 6, 21, 22, 23, 24, 25, 6])
  d = [1, 2, 3]
  e = d*2
  d = [e, e]
  e = d*2
  call same('same expression after reallocation', e, [4, 8, 12, 4, 8, 12])
  call ramp(a)
  call same('constructor before a change', [(a(i), i = 1, 3)], [1, 2, 3])
  a(2) = 9
  call same('same constructor after it', [(a(i), i = 1, 3)], [1, 9, 3])
  call finish()
end program fusion_hazards
