! 4x4 transforms held in a derived type, composed and then applied to a point by MATMUL.
include '../harness.inc'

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
    integer :: j
    do e = 1, size(arm)
      do j = 1, 4
        call apply(base, arm(e)%local(:, j), arm(e)%world(:, j))
      end do
      call apply(arm(e)%world, point, arm(e)%tip)
    end do
#else
    do e = 1, size(arm)
      arm(e)%world = matmul(base, arm(e)%local)
      arm(e)%tip = matmul(arm(e)%world, point)
    end do
#endif
  end subroutine pose
#ifdef HAND

  subroutine apply(a, x, y)
    real(dp), intent(in) :: a(4, 4), x(4)
    real(dp), intent(out) :: y(4)
    integer :: i
    do i = 1, 4
      y(i) = a(i, 1)*x(1) + a(i, 2)*x(2) + a(i, 3)*x(3) + a(i, 4)*x(4)
    end do
  end subroutine apply
#endif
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
  do rep = 1, hidden(8700)
    call pose(base, arm, point)
    call fill(base(1 + mod(rep, 4), 2))
    call absorb(arm(1 + mod(rep, 800))%tip(3))
  end do
  call stop_clock()

  call absorb(arm%tip(1))
  call absorb(arm%world(2, 3))
  call report()
end program matmul_3x3
