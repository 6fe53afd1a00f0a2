! Two-element constructors, NORM2 and DOT_PRODUCT on the components of a derived type.
include '../harness.inc'

module constructor_norm2_m
  use harness
  implicit none
  type :: node
    real(dp) :: at(2), normal(2)
  end type node
contains
  subroutine outline(p, bend)
    type(node), intent(inout) :: p(0:)
    real(dp), intent(out) :: bend(:)
    integer :: i
#ifdef HAND
    real(dp) :: tx, ty, length
    do i = 1, size(bend)
      tx = p(i+1)%at(1) - p(i-1)%at(1)
      ty = p(i+1)%at(2) - p(i-1)%at(2)
      length = sqrt(tx**2 + ty**2)
      p(i)%normal(1) = ty/length
      p(i)%normal(2) = -tx/length
      bend(i) = p(i)%normal(1)*(p(i)%at(1) - 1) + p(i)%normal(2)*(p(i)%at(2) - 2)
    end do
#else
    real(dp) :: t(2)
    do i = 1, size(bend)
      t = p(i+1)%at - p(i-1)%at
      p(i)%normal = [t(2), -t(1)]/norm2(t)
      bend(i) = dot_product(p(i)%normal, p(i)%at - [1, 2])
    end do
#endif
  end subroutine outline
end module constructor_norm2_m

program constructor_norm2
  use constructor_norm2_m
  implicit none
  type(node), allocatable :: p(:)
  real(dp), allocatable :: bend(:)
  integer :: rep

  allocate (p(0:hidden(1501)), bend(hidden(1500)))
  call fill(p%at(1))
  call fill(p%at(2))

  call start_clock()
  do rep = 1, hidden(6300)
    call outline(p, bend)
    p(mod(rep, 1500))%at(2) = 2 - p(mod(rep, 1500))%at(2)
    call absorb(bend(1 + mod(rep, 1500)))
  end do
  call stop_clock()

  call absorb(bend)
  call absorb(p(1:1500)%normal(2))
  call report()
end program constructor_norm2
