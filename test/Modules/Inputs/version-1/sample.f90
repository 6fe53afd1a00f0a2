! The source of sample.mod, which `spruce -O2 -fPIC -c sample.f90` wrote for x86-64.
module sample
  implicit none
  private
  public :: doubled, next, primes, report, unseen
  integer :: total = 0
  type :: box
    integer, allocatable :: v(:)
  end type
contains
  pure function doubled(x) result(y)
    real, intent(in) :: x(:)
    real :: y(size(x))
    y = 2*x
  end function
  integer function next()
    integer, save :: count = 0
    count = count + 1
    total = total + count
    next = count
  end function
  integer function primes(i)
    integer, intent(in) :: i
    type(box) :: b
    allocate (b%v(3))
    b%v = [2, 3, 5]
    primes = b%v(i)
  end function
  subroutine report()
    print '(a, i0)', 'total ', total
  end subroutine
  subroutine unseen()
    call elsewhere()
  end subroutine
end module
