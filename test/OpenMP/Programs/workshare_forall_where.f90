! Checks a masked row update inside forall in a workshare region, repeated to expose races.
!
! RUN: spruce -fopenmp -O0 %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O3 %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  integer :: g(6, 6), want(6, 6), i, round
  do round = 1, 200
    g = reshape([(i, i = 1, 36)], [6, 6])
    want = merge(-g, g, mod(g, 4) == 0)
    !$omp parallel workshare num_threads(4)
    forall (i = 1:6)
      where (mod(g(i, :), 4) == 0) g(i, :) = -g(i, :)
    end forall
    !$omp end parallel workshare
    if (any(g /= want)) error stop 1
  end do
  print '(a)', 'ok'
end program
