! DO CONCURRENT with each locality, on the device.
!
! RUN: %offload -fdo-concurrent-to-openmp=device -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -fdo-concurrent-to-openmp=device -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -fdo-concurrent-to-openmp=device -O3 -I %inputs %s %}
! RUN: spruce -fopenmp -fdo-concurrent-to-openmp=host -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  integer :: g(30, 20), work(3), i, j, t, base, most, total, found
  base = 7; most = 0; total = 1; found = 0

  do concurrent(j=1:20, i=1:30:1) local(work) local_init(base) shared(g)
    work = [i, j, base]
    base = 0
    g(i, j) = sum(work)
  end do
  call same('local', g, reshape([((i + j + 7, i = 1, 30), j = 1, 20)], [30, 20]))

  do concurrent(j=1:20, i=30:1:-1, i > j) reduce(+:total) reduce(max:most)
    t = g(i, j) - 7
    total = total + t
    most = max(most, t)
    if (i == 9 .and. j == 4) found = t
  end do
  call same('reduce', [total, most, found, base], [1 + sum([((i + j, i = j + 1, 30), j = 1, 20)]), 50, 13, 7])

  do concurrent(j=1:20)
    do concurrent(i=1:30)
      g(i, j) = twice(i) - j
    end do
  end do
  call same('nested', g, reshape([((2*i - j, i = 1, 30), j = 1, 20)], [30, 20]))
  call finish()
contains
  pure integer function twice(k)
    integer, intent(in) :: k
    twice = 2*k
  end function
end program
