! A region evaluates its loop bounds and clauses from the device's variables. The host's copies
! are changed to show it.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module resident
  implicit none
  integer :: active = 1
  !$omp declare target(active)
contains
  integer function count_active()
    !$omp declare target
    count_active = active
  end function
end module

program main
  use checks
  use resident
  use omp_lib
  implicit none
  type :: extent
    integer :: first, last, step
  end type
  type(extent) :: e
  integer :: used(2), hits(10), g(4, 5), n, i, j, seen(3)
  integer, allocatable :: heap
  integer(8), target :: wide

  used = [3, 4]; n = 7; e = extent(9, 3, -2); heap = 5; wide = 6
  !$omp target enter data map(to: used, n, e, heap, wide)
  used = 1; n = 1; e = extent(1, 1, 0); heap = 1; wide = 1
  !$omp target
  active = 8
  !$omp end target

  hits = 0
  !$omp target teams distribute parallel do
  do i = used(1), heap
    hits(i) = 1
  end do
  call same('element and allocatable', hits, [0, 0, 1, 1, 1, 0, 0, 0, 0, 0])
  hits = 0
  !$omp target teams distribute
  do i = e%first, e%last, e%step
    hits(i) = 1
  end do
  call same('components and step', hits, [0, 0, 1, 0, 1, 0, 1, 0, 1, 0])
  hits = 0
  !$omp target teams loop map(to: n)
  do i = 1, n
    hits(i) = 1
  end do
  call holds('mapped scalar', sum(hits) == 7)
  hits = 0
  !$omp target
  !$omp teams
  !$omp distribute parallel do simd
  do i = 1, int(wide)
    hits(i) = 1
  end do
  !$omp end teams
  !$omp end target
  call holds('TARGET attribute', sum(hits) == 6)
  hits = 0
  !$omp target parallel do
  do i = 1, count_active()
    hits(i) = 1
  end do
  call holds('function', sum(hits) == 8)
  g = 0
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, used(2)
    do i = 1, used(1)
      g(i, j) = 1
    end do
  end do
  call holds('collapsed', sum(g) == 12 .and. all(g(:3, :4) == 1))

  ! By the host's copy this loop would overwrite all, and nothing would be copied in.
  active = 10; hits = 2
  !$omp target teams distribute parallel do
  do i = 1, active
    hits(i) = 1
  end do
  call same('part overwritten', hits, [1, 1, 1, 1, 1, 1, 1, 1, 2, 2])
  j = 4; hits = 0
  !$omp target teams distribute parallel do private(j)
  do i = 1, j
    j = 2*i
    hits(i) = j
  end do
  call same('private bound', hits, [2, 4, 6, 8, 0, 0, 0, 0, 0, 0])

  !$omp target teams distribute parallel do num_teams(2) dist_schedule(static, used(1))
  do i = 1, 10
    hits(i) = omp_get_team_num()
  end do
  call same('chunk', hits, [0, 0, 0, 1, 1, 1, 0, 0, 0, 1])
  ! Only these two clauses of a combined directive are evaluated ahead.
  used = 2
  !$omp target teams num_teams(used(1)) map(from: seen)
  seen(1) = omp_get_num_teams()
  !$omp end target teams
  call holds('combined NUM_TEAMS', seen(1) == 2)
  !$omp target teams thread_limit(used(1)) map(from: seen)
  !$omp parallel num_threads(4)
  seen(1) = omp_get_num_threads()
  !$omp end parallel
  !$omp end target teams
  call holds('combined THREAD_LIMIT', seen(1) <= 2)
  !$omp target exit data map(delete: used, n, e, heap, wide)
  call finish()
end program
