! Type-bound operators on a state with two rank-1 allocatable components.
include '../harness.inc'

module overloaded_operators_m
  use harness
  implicit none
  type :: state
    real(dp), allocatable :: height(:), speed(:)
  contains
    procedure :: minus, scaled
    generic :: operator(-) => minus
    generic :: operator(*) => scaled
  end type state
contains
  pure type(state) function minus(a, b)
    class(state), intent(in) :: a, b
    minus%height = a%height - b%height
    minus%speed = a%speed - b%speed
  end function minus

  pure type(state) function scaled(a, k)
    class(state), intent(in) :: a
    real(dp), intent(in) :: k
    scaled%height = a%height*k
    scaled%speed = a%speed*k
  end function scaled

  subroutine nudge(s, goal)
    type(state), intent(inout) :: s
    type(state), intent(in) :: goal
#ifdef HAND
    integer :: i
    do i = 1, size(s%height)
      s%height(i) = s%height(i) - (s%height(i) - goal%height(i))*1.0e-4_dp
    end do
    do i = 1, size(s%speed)
      s%speed(i) = s%speed(i) - (s%speed(i) - goal%speed(i))*1.0e-4_dp
    end do
#else
    s = s - (s - goal)*1.0e-4_dp
#endif
  end subroutine nudge
end module overloaded_operators_m

program overloaded_operators
  use overloaded_operators_m
  implicit none
  type(state) :: s, goal
  integer :: n
  integer :: rep

  n = hidden(6000)
  allocate (s%height(n), s%speed(n + 1), goal%height(n), goal%speed(n + 1))
  call fill(s%height)
  call fill(s%speed)
  call fill(goal%height)
  call fill(goal%speed)

  call start_clock()
  do rep = 1, hidden(19000)
    call nudge(s, goal)
    call absorb(s%speed(1 + mod(rep, n)))
  end do
  call stop_clock()

  call absorb(s%height)
  call absorb(s%speed)
  call report()
end program overloaded_operators
