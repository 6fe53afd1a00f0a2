! 4x4 transforms held in a derived type, composed and then applied to a point by MATMUL.
include 'harness.inc'

module matmul_3x3_m
  use harness
  implicit none
  type :: joint
    real(dp) :: local(4, 4), world(4, 4), tip(4)
  end type joint
contains
  subroutine pose(base, arm, point)
    real(dp), intent(in) :: base(4, 4), point(4)
    type(joint), intent(inout) :: arm(:)
    integer :: e
#ifdef HAND
    integer :: i, j
    do e = 1, size(arm)
      do j = 1, 4
        do i = 1, 4
          arm(e)%world(i, j) = base(i, 1)*arm(e)%local(1, j) + base(i, 2)*arm(e)%local(2, j) &
                               + base(i, 3)*arm(e)%local(3, j) + base(i, 4)*arm(e)%local(4, j)
        end do
      end do
      do i = 1, 4
        arm(e)%tip(i) = arm(e)%world(i, 1)*point(1) + arm(e)%world(i, 2)*point(2) &
                        + arm(e)%world(i, 3)*point(3) + arm(e)%world(i, 4)*point(4)
      end do
    end do
#else
    do e = 1, size(arm)
      arm(e)%world = matmul(base, arm(e)%local)
      arm(e)%tip = matmul(arm(e)%world, point)
    end do
#endif
  end subroutine pose
end module matmul_3x3_m

program matmul_3x3
  use matmul_3x3_m
  implicit none
  type(joint), allocatable :: arm(:)
  real(dp) :: base(4, 4), point(4)
  integer :: e
  integer :: rep

  allocate (arm(hidden(800)))
  do e = 1, size(arm)
    call fill(arm(e)%local)
  end do
  call fill(base)
  call fill(point)

  call start_clock()
  do rep = 1, hidden(7900)
    call pose(base, arm, point)
    call fill(base(1 + mod(rep, 4), 2))
    call absorb(arm(1 + mod(rep, 800))%tip(3))
  end do
  call stop_clock()

  call absorb(arm%tip(1))
  call absorb(arm%world(2, 3))
  call report()
end program matmul_3x3
