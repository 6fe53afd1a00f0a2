! A team's part of a loop comes from its number, and its threads share that part.
!
! RUN: %after=spruce-split-distribute %s 2>&1 | FileCheck %s --implicit-check-not=omp.distribute
! CHECK: omp.teams
! CHECK: omp.parallel
! CHECK: fir.call @omp_get_team_num
! CHECK: fir.call @omp_get_num_teams
! CHECK: omp.wsloop
subroutine split(a)
  integer :: a(100)
  !$omp teams distribute parallel do
  do i = 1, 100
    a(i) = i
  end do
end subroutine
