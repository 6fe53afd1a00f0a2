! Checks passing a device routine as an actual argument inside a target region.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module folding
  implicit none
contains
  integer function cube(k)
    integer, intent(in) :: k
    !$omp declare target
    cube = k**3
  end function
  integer function series(term, n)
    procedure(cube) :: term
    integer, intent(in) :: n
    integer :: i
    !$omp declare target
    series = 0
    do i = 1, n
      series = series + term(i)
    end do
  end function
end module
program main
  use folding
  implicit none
  integer :: r
  !$omp target map(from: r)
  r = series(cube, 4)
  !$omp end target
  if (r /= 100) error stop 1
  print '(a)', 'ok'
end program
