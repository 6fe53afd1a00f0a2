! WORKSHARE shares only the loops that carry no dependence.
!
! RUN: spruce -fopenmp -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O3 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), b(n), g(40, 50), want(n), i, total, round
  integer, allocatable :: d(:)
  do round = 1, 20
    call ramp(a)
    call ramp(g)
    d = [1]
    !$omp parallel workshare
    a(2:) = a(:n - 1)
    b = a(n:1:-1)
    a = cshift(a, 1) + b
    total = sum(a - b)
    where (b > 10) b = b - total
    g(:, 2:) = g(:, :49)
    g(:40, :40) = transpose(g(:40, :40))
    forall (i=1:n) b(i) = b(n + 1 - i)
    d = a(:round)
    d = [d, 2*d]
    !$omp end parallel workshare
    want = [1, (i, i = 1, n - 1)]
    call same('shifted', a, [want(2:), 1] + want(n:1:-1))
    call holds('sum', total == sum(want))
    call same('masked', b, merge(want - total, want, want > 10))
    call same('transposed', g(:, 7), [71, (70 + i, i = 1, 39)])
    call same('reallocated', d, [a(:round), 2*a(:round)])
  end do
  call finish()
end program
