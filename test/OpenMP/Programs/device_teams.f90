! Teams, thread limits, schedules and the query routines on the device.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  use omp_lib
  implicit none
  integer :: seen(0:6), threads(0:6), owner(20), visits(5, 7), i, j, last, n
  logical :: on_host

  !$omp target map(from: on_host, n)
  on_host = omp_is_initial_device()
  n = omp_get_num_teams() + 10*omp_get_num_threads() + 100*omp_get_level()
  !$omp end target
  call holds('initial thread', .not. on_host .and. n == 11)
  !$omp target if(n < 0) map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  call holds('false IF', on_host)

  seen = 0
  !$omp target teams num_teams(7) thread_limit(3)
  !$omp parallel num_threads(5)
  !$omp masked
  seen(omp_get_team_num()) = omp_get_num_teams()
  threads(omp_get_team_num()) = omp_get_num_threads()
  !$omp end masked
  !$omp end parallel
  !$omp end target teams
  call holds('num_teams', all(seen == 7))
  call holds('thread_limit', all(threads >= 1 .and. threads <= 3))

  !$omp target parallel num_threads(4) map(from: n)
  !$omp single
  n = omp_get_num_threads()
  !$omp end single
  !$omp end target parallel
  call holds('num_threads', n == 4)

  !$omp target teams distribute num_teams(3) dist_schedule(static, 4)
  do i = 1, 20
    owner(i) = omp_get_team_num()
  end do
  call same('dist_schedule', owner, [(mod((i - 1)/4, 3), i = 1, 20)])

  visits = 0
  !$omp target teams distribute parallel do collapse(2) num_teams(3) schedule(dynamic, 2)
  do j = 7, 1, -2
    do i = 1, 5
      visits(i, j) = visits(i, j) + 1
    end do
  end do
  call same('collapse', visits, spread([1, 0, 1, 0, 1, 0, 1], 1, 5))

  n = 0
  !$omp target teams distribute parallel do num_teams(3)
  do i = 1, n
    visits(1, 1) = -1
  end do
  call holds('no iterations', visits(1, 1) == 1)

  n = 50
  !$omp target parallel do lastprivate(last) map(tofrom: last)
  do i = 1, n, 3
    last = i*i
  end do
  call holds('lastprivate', last == 49*49)

  visits = 0
  !$omp target teams distribute num_teams(3) private(n)
  do j = 1, 7
    n = 10*j
    !$omp parallel do
    do i = 1, 5
      visits(i, j) = n + i
    end do
  end do
  call same('parallel in distribute', visits, reshape([((10*j + i, i = 1, 5), j = 1, 7)], [5, 7]))

  !$omp target teams loop collapse(2)
  do j = 1, 7
    do i = 1, 5
      visits(i, j) = visits(i, j) - 10*j
    end do
  end do
  call same('loop', visits, spread([1, 2, 3, 4, 5], 2, 7))
  call finish()
end program
