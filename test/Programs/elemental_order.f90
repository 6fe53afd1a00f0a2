! Impure elemental calls run once per element in array element order, whatever loop order suits the assignment.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module tally
  implicit none
  integer :: calls = 0, seen(12) = 0
contains
  impure elemental integer function stamp(x)
    integer, intent(in) :: x
    calls = calls + 1
    seen(calls) = x
    stamp = 100*calls + x
  end function stamp

  impure elemental subroutine number(x)
    integer, intent(out) :: x
    calls = calls + 1
    x = calls
  end subroutine number

  integer function next()
    calls = calls + 1
    next = calls
  end function next

  elemental subroutine put(to, from)
    integer, intent(out) :: to
    integer, intent(in) :: from
    to = from
  end subroutine put
end module tally

program elemental_order
  use checks
  use tally
  implicit none
  integer :: a(5), b(2, 3), c(3, 2), n

  n = 5 + command_argument_count()
  call ramp(a)
  a(2:n) = stamp(a(1:n-1))
  call same('upward shift', a, [1, 101, 202, 303, 404])
  call same('order of the calls', seen(1:4), [1, 2, 3, 4])
  calls = 0
  call ramp(a)
  a(n:1:-1) = stamp(a)
  call same('reversed destination', a, [505, 404, 303, 202, 101])
  calls = 0
  call ramp(b)
  c = transpose(stamp(b))
  call same('under transpose', c, reshape([111, 312, 513, 221, 422, 623], [3, 2]))
  calls = 0
  call ramp(a)
  c = spread(stamp(a(1:3)), 2, 2)
  call same('under spread', c, reshape([101, 202, 303, 101, 202, 303], [3, 2]))
  call holds('spread does not repeat the calls', calls == 3)
  calls = 0
  a = cshift(stamp(a), 2)
  call same('under cshift', a, [303, 404, 505, 101, 202])
  calls = 0
  a(1:2) = sum(stamp(b), dim=2)
  call same('under sum along dimension 2', a(1:2), [936, 1266])
  calls = 0
  call ramp(a)
  where (a > 3) a = stamp(a)
  call same('only where the mask is true', a, [1, 2, 3, 104, 205])
  calls = 0
  call number(b(2:1:-1, :))
  call same('subroutine on a reversed section', b, reshape([2, 1, 4, 3, 6, 5], [2, 3]))
  calls = 0
  call ramp(a)
  a = a + next()
  call same('scalar function is called once', a, [2, 3, 4, 5, 6])
  call ramp(a)
  call put(a, (a(n:1:-1)))
  call same('parenthesized argument is a copy', a, [5, 4, 3, 2, 1])
  call put(a, a(2) + a)
  call same('expression argument is evaluated first', a, [9, 8, 7, 6, 5])
  call finish()
end program elemental_order
