! A complex triad on memory-sized rank-3 allocatable dummies.
include '../harness.inc'

module stream_triad_m
  use harness
  implicit none
contains
  subroutine triad(a, b, c, s)
    complex(dp), allocatable, intent(inout) :: a(:, :, :)
    complex(dp), allocatable, intent(in) :: b(:, :, :), c(:, :, :)
    complex(dp), intent(in) :: s
#ifdef HAND
    integer :: i, j, k
    do k = lbound(a, 3), ubound(a, 3)
      do j = lbound(a, 2), ubound(a, 2)
        do i = lbound(a, 1), ubound(a, 1)
          a(i, j, k) = b(i, j, k) + s*c(i, j, k)
        end do
      end do
    end do
#else
    a = b + s*c
#endif
  end subroutine triad
end module stream_triad_m

program stream_triad
  use stream_triad_m
  implicit none
  complex(dp), allocatable :: a(:, :, :), b(:, :, :), c(:, :, :)
  integer :: rep

  allocate (a(-2:hidden(97), 0:hidden(99), hidden(100)))
  allocate (b, c, mold=a)
  call fill(a)
  call fill(b)
  call fill(c)

  call start_clock()
  do rep = 1, hidden(11)
    call triad(a, b, c, (0.25_dp, 0.125_dp))
    call triad(b, a, c, (-0.24_dp, -0.12_dp))
    call absorb(b(mod(rep, 97), 3, 4))
  end do
  call stop_clock()

  call absorb(a)
  call absorb(b)
  call report()
end program stream_triad
