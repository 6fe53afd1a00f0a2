! Checks a do concurrent loop over objects with a nested derived-type component (for -fdo-concurrent-to-openmp=device).
!
! RUN: %offload -fdo-concurrent-to-openmp=device -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -fdo-concurrent-to-openmp=device -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -fdo-concurrent-to-openmp=device -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  type :: point
    integer :: x, y
  end type
  type :: body
    type(point) :: at
    integer :: speed
  end type
  type(body) :: b(30)
  integer :: i
  b = body(point(1, 2), 3)
  do concurrent (i = 1:30)
    b(i)%at%x = b(i)%at%x + i*b(i)%speed
  end do
  if (any(b%at%x /= [(1 + 3*i, i = 1, 30)])) error stop 1
  print '(a)', 'ok'
end program
