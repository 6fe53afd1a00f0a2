! WHERE constructs whose assignments change what their masks or later statements read.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program where_masks
  use checks
  implicit none
  integer :: a(6), b(6), d(6), n, calls
  integer, allocatable :: g(:)
  logical :: m(6)

  n = 6 + command_argument_count()
  call ramp(a)
  b = 0
  where (a > 3)
    a = 0
    b = 1
  elsewhere
    b = 2
  end where
  call same('mask is evaluated once', b, [2, 2, 2, 1, 1, 1])
  m = [.true., .false., .true., .false., .true., .false.]
  where (m)
    m = .false.
    b = 7
  elsewhere
    m = .true.
    b = 8
  end where
  call same('mask variable is assigned', b, [7, 8, 7, 8, 7, 8])
  call ramp(a)
  b = 0
  where (a > 4)
    a = -a
  elsewhere (a(n:1:-1) < 0)
    b = 1
  elsewhere
    b = 2
  end where
  call same('later mask sees the earlier assignment', b, [1, 1, 2, 2, 0, 0])
  call ramp(a)
  where (a(1:n-1) < 5) a(2:n) = 9
  call same('shifted mask', a, [1, 9, 9, 9, 9, 6])
  call ramp(a)
  where (a /= 3) a = a(n:1:-1)
  call same('reversed operand', a, [6, 5, 3, 3, 2, 1])
  call ramp(a)
  b = 0
  where (a > 1)
    a = a*10
    b = cshift(a, 1) + sum(a)
  end where
  call same('transformationals see whole updated arrays', b, [0, 231, 241, 251, 261, 202])
  call ramp(a)
  b = 0
  where (a > 2)
    b = a(n:1:-1)
    a = 0
  end where
  call same('read before a later write', b, [0, 0, 4, 3, 2, 1])
  call ramp(a)
  where (a >= a(3)) a = a + 10
  call same('element in the mask', a, [1, 2, 13, 14, 15, 16])
  call ramp(a)
  where (a > 1)
    a = a + 1
    where (mod(a, 2) == 0)
      a = a + 1
    elsewhere
      a = -a
    end where
  end where
  call same('nested', a, [1, -3, 5, -5, 7, -7])
  d = [0, 2, 0, 3, 0, 4]*(n - 5)
  b = -1
  where (d /= 0) b = 12/d
  call same('division only under the mask', b, [-1, 6, -1, 4, -1, 3])
  calls = 0
  call ramp(a)
  where (counted() > 4)
    a = 0
    b = 0
  end where
  call holds('one call of the mask function', calls == 1)
  call same('mask from a function', a, [1, 2, 3, 4, 0, 0])
  allocate (g(0:5), source=a)
  where (g(1:5) > 0) g(1:5) = g(0:4)
  call same('allocatable sections', g, [1, 1, 2, 3, 0, 0])
  call finish()
contains
  function counted() result(r)
    integer :: r(6)
    calls = calls + 1
    r = a
  end function counted
end program where_masks
