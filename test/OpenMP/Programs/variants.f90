! Metadirectives and DECLARE VARIANT choose by construct, device and condition.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module variants
  private
  public :: survey
contains
  integer function place()
    !$omp declare variant(in_parallel) match(construct={parallel})
    !$omp declare variant(on_device) match(device={kind(nohost)})
    !$omp declare variant(never) match(user={condition(kind(0) == 1)})
    place = 1
  end function
  integer function in_parallel()
    in_parallel = 2
  end function
  integer function on_device()
    on_device = 3
  end function
  integer function never()
    never = 4
  end function

  function survey() result(found)
    integer :: found(4)
    found(1) = place()
    !$omp parallel num_threads(1)
    found(2) = place()
    !$omp end parallel
    !$omp target
    found(3) = place()
    !$omp end target
    !$omp target if(found(1) == 0)
    found(4) = place()
    !$omp end target
  end function
end module

program main
  use checks
  use variants
  use omp_lib
  implicit none
  integer :: threads(4), i, n, teams
  logical :: offloads

  call same('variants', survey(), [1, 2, 3, 1])

  do n = 1, 3
    !$omp metadirective when(user={condition(n > 1)}: parallel do num_threads(2)) &
    !$omp   when(user={condition(score(5): n > 2)}: parallel do num_threads(3)) otherwise()
    outer: do i = 1, 4
      if (i == 2) go to 10
      threads(i) = omp_get_num_threads()
10    continue
    end do outer
    call holds('conditions', threads(4) == n)
  end do

  !$omp parallel num_threads(2)
  !$omp metadirective when(construct={parallel}: do schedule(static, 1)) when(construct={teams}: distribute)
  do i = 1, 4
    threads(i) = omp_get_thread_num()
  end do
  !$omp metadirective when(implementation={vendor(cray)}: error) default(barrier)
  !$omp end parallel
  call same('constructs', threads, [0, 1, 0, 1])

  do i = 1, 2
    offloads = i == 1
    n = 0
    !$omp target map(n) if(offloads)
    !$omp begin metadirective when(device={kind(host)}: parallel num_threads(3) reduction(+: n)) &
    !$omp   when(device={arch("none")}: parallel)
    n = n + 1
    !$omp end metadirective
    !$omp end target
    call holds('devices', n == merge(1, 3, offloads))
  end do

  !$omp target map(from: teams)
  !$omp metadirective when(device={kind(nohost)}: teams distribute num_teams(2)) otherwise(parallel do)
  do i = 1, 1
    teams = omp_get_num_teams()
  end do
  !$omp end target
  call holds('teams', teams == 2)

  !$omp begin metadirective when(target_device={kind(nohost)}: target map(from: offloads))
  offloads = .not. omp_is_initial_device()
  !$omp end metadirective
  call holds('target_device', offloads)
  call finish()
end program
