! Checks a do concurrent loop with reduce and local over an allocatable (for -fdo-concurrent-to-openmp=device).
!
! RUN: %offload -fdo-concurrent-to-openmp=device -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -fdo-concurrent-to-openmp=device -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -fdo-concurrent-to-openmp=device -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  integer, allocatable :: a(:)
  integer :: i, t, total
  a = [(i, i = 1, 100)]
  total = 5
  do concurrent (i = 1:size(a)) local(t) reduce(+:total)
    t = 2*a(i)
    total = total + t
  end do
  if (total /= 10105) error stop 1
  print '(a)', 'ok'
end program
