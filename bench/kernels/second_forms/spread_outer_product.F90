! A rank-3 field scaled by a SPREAD surface, and offset by a profile that is SPREAD twice.
include '../harness.inc'

module spread_outer_product_m
  use harness
  implicit none
contains
  subroutine layer(n, m, l, t, surface, profile)
    integer, intent(in) :: n, m, l
    real(dp), intent(inout) :: t(n, m, 0:l)
    real(dp), intent(in) :: surface(n, m), profile(0:l)
#ifdef HAND
    integer :: i, j, k
    do k = 0, l
      do j = 1, m
        do i = 1, n
          t(i, j, k) = 0.6_dp*t(i, j, k)*surface(i, j) + profile(k)
        end do
      end do
    end do
#else
    t = 0.6_dp*t*spread(surface, 3, l + 1) + spread(spread(profile, 1, m), 1, n)
#endif
  end subroutine layer
end module spread_outer_product_m

program spread_outer_product
  use spread_outer_product_m
  implicit none
  real(dp), allocatable :: t(:, :, :), surface(:, :), profile(:)
  integer :: n, m, l
  integer :: rep

  n = hidden(72)
  m = hidden(45)
  l = hidden(30)
  allocate (t(n, m, 0:l), surface(n, m), profile(0:l))
  call fill(t)
  call fill(surface)
  call fill(profile)

  call start_clock()
  do rep = 1, hidden(2500)
    call layer(n, m, l, t, surface, profile)
    call fill(profile(mod(rep, l)))
    call absorb(t(1 + mod(rep, n), 1 + mod(rep, m), 4))
  end do
  call stop_clock()

  call absorb(t)
  call report()
end program spread_outer_product
