! Temporaries and automatic arrays from the pool start a cache line.
!
! RUN: spruce -O3 %s && ./a.out
module lines
contains
  subroutine expect_aligned(a)
    real :: a(*)
    if (mod(loc(a), 64) /= 0) error stop 'misaligned'
  end subroutine

  subroutine try(n)
    real :: automatic(n)
    automatic = 1
    call expect_aligned(automatic)
    call expect_aligned(automatic + 1)
  end subroutine
end module

use lines
do i = 1, 6
  call try(20000*2**i + command_argument_count())
end do
end
