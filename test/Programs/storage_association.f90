! Arrays that overlap through EQUIVALENCE and COMMON.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module shared
  implicit none
  integer :: low(8), high(8)
  equivalence (low(3), high(1))
end module shared

program storage_association
  use checks
  use shared
  implicit none
  integer :: w(10), x(8), y(8), grid(3, 3), line(9), head(4), tail(4), across(4), k, i
  equivalence (w(1), x(1)), (w(2), y(1)), (w(3), k)
  equivalence (grid, line)
  common /pool/ head, tail
  equivalence (head(3), across(1))
  interface
    function pool_reversed() result(r)
      integer :: r(4)
    end function pool_reversed
  end interface

  call ramp(w)
  y = x + 10
  call same('upward overlap', w, [1, 11, 12, 13, 14, 15, 16, 17, 18, 10])
  call ramp(w)
  x = y*2
  call same('downward overlap', w, [4, 6, 8, 10, 12, 14, 16, 18, 9, 10])
  call ramp(w)
  x = x*k
  call same('equivalenced scalar', w, [3, 6, 9, 12, 15, 18, 21, 24, 9, 10])
  call ramp(w)
  where (x > 2) y = 0
  call same('mask shares storage', w, [1, 2, 3, 0, 0, 0, 0, 0, 0, 10])
  call ramp(w)
  forall (i = 1:8) y(i) = x(i)
  call same('forall', w, [1, 1, 2, 3, 4, 5, 6, 7, 8, 10])
  call ramp(line)
  grid(2, :) = line(1:3) + 10
  call same('different ranks', line, [1, 11, 3, 4, 12, 6, 7, 13, 9])
  call ramp(low)
  high = -low
  call same('equivalence in a module', high, [-1, -2, -3, -4, -5, -6, -7, -8])
  call ramp(head)
  tail = [5, 6, 7, 8]
  tail = across + 10
  call same('window across two common members', tail, [13, 14, 15, 16])
  call ramp(head)
  head = pool_reversed()
  call same('function reads the common block', head, [4, 3, 2, 1])
  call finish()
end program storage_association

function pool_reversed() result(r)
  implicit none
  integer :: r(4), whole(8), i
  common /pool/ whole
  do i = 1, 4
    r(i) = whole(5 - i)
  end do
end function pool_reversed
