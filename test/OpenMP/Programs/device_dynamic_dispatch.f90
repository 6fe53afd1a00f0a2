! Checks dynamic dispatch and select type on objects created on the device.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module figures
  implicit none
  type :: figure
    integer :: side
  contains
    procedure :: area => square_area
  end type
  type, extends(figure) :: wedge
  contains
    procedure :: area => wedge_area
  end type
contains
  integer function square_area(self)
    class(figure), intent(in) :: self
    !$omp declare target
    square_area = self%side**2
  end function
  integer function wedge_area(self)
    class(wedge), intent(in) :: self
    !$omp declare target
    wedge_area = self%side**2/2
  end function
  integer function measure(f)
    class(figure), intent(in) :: f
    !$omp declare target
    measure = f%area()
    select type (f)
    type is (wedge)
      measure = -measure
    end select
  end function
  subroutine both(r)
    integer, intent(out) :: r(2)
    type(figure) :: p
    type(wedge) :: q
    !$omp declare target
    p%side = 4
    q%side = 6
    r(1) = measure(p)
    r(2) = measure(q)
  end subroutine
end module
program main
  use figures
  implicit none
  integer :: r(2)
  !$omp target map(from: r)
  call both(r)
  !$omp end target
  if (any(r /= [16, -18])) error stop 1
  print '(a)', 'ok'
end program
