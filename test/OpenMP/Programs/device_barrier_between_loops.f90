! Checks the implied barrier between two worksharing loops in one parallel region on the device.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  integer, parameter :: n = 64
  integer :: a(n), b(n), i, k, x
  a = 0
  !$omp target parallel num_threads(2) map(tofrom: a) map(from: b) private(k, x)
  !$omp do
  do i = 1, n
    x = i
    do k = 1, merge(1000000, 1, i > n/2)
      x = mod(x*31 + 7, 1009)
    end do
    a(i) = x + 1
  end do
  !$omp do
  do i = 1, n
    b(i) = a(n + 1 - i)
  end do
  !$omp end target parallel
  if (any(b /= a(n:1:-1))) error stop 1
  print '(a)', 'ok'
end program
