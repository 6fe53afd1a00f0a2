! A leapfrog step on rank-1 module pointers that are rotated, and that do not in fact overlap.
include '../harness.inc'

module pointer_operands_m
  use harness
  implicit none
  real(dp), pointer :: past(:), now(:), next(:)
contains
  subroutine leap(n)
    integer, intent(in) :: n
    real(dp), pointer :: spare(:)
#ifdef HAND
    call leap_loop(n, past, now, next)
#else
    next(1:n) = 2*now(1:n) - past(1:n) + 0.25_dp*(now(0:n-1) - 2*now(1:n) + now(2:n+1))
#endif
    spare => past
    past => now
    now => next
    next => spare
  end subroutine leap
#ifdef HAND

  subroutine leap_loop(n, before, u, after)
    integer, intent(in) :: n
    real(dp), intent(in) :: before(0:), u(0:)
    real(dp), intent(inout) :: after(0:)
    integer :: i
    do i = 1, n
      after(i) = 2*u(i) - before(i) + 0.25_dp*(u(i-1) - 2*u(i) + u(i+1))
    end do
  end subroutine leap_loop
#endif
end module pointer_operands_m

program pointer_operands
  use pointer_operands_m
  implicit none
  integer :: n
  integer :: rep

  n = hidden(5000)
  allocate (past(0:n+1), now(0:n+1), next(0:n+1))
  call fill(now)
  past = now
  next = now

  call start_clock()
  do rep = 1, hidden(41000)
    call leap(n)
    call absorb(now(1 + mod(rep, n)))
  end do
  call stop_clock()

  call absorb(now)
  call report()
end program pointer_operands
