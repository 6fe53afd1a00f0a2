! Temporaries leave the stack to a deep recursion.
!
! RUN: spruce -O2 %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: 10000 10001
module deep
  implicit none
contains
  recursive integer function count_down(n, text) result(depth)
    integer, intent(in) :: n
    character(*), intent(in) :: text
    depth = 0
    if (n > 0) depth = count_down(n - 1, trim(text)) + len_trim(text)
  end function count_down

  recursive integer function ping(n, a) result(last)
    integer, intent(in) :: n, a(:)
    last = a(1)
    if (n > 0) last = pong(n, a + 1)
  end function ping

  recursive integer function pong(n, a) result(last)
    integer, intent(in) :: n, a(500)
    last = ping(n - 1, max(a, a(500:1:-1)))
  end function pong
end module deep

program main
  use deep
  implicit none
  integer :: n
  n = 10000 + command_argument_count()
  print '(i0, 1x, i0)', count_down(n, 'a '), ping(n, spread(1, 1, 500))
end program main
