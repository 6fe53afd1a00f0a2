! The combined forms of LOOP, its bindings, LASTPRIVATE on DISTRIBUTE, and nests that COLLAPSE cannot join.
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
  integer :: a(20), b(4, 4), i, j, k, total, last, pair(2), visits

  total = 0
  !$omp parallel loop num_threads(3) reduction(+: total) private(k) collapse(2) default(none) shared(b)
  do j = 1, 4
    do i = 1, 4
      k = 10*i + j
      b(i, j) = k
      total = total + 1
    end do
  end do
  !$omp end parallel loop
  call holds('parallel loop', total == 16 .and. sum(b) == 440 .and. i == 5 .and. j == 5)

  total = 0
  !$omp parallel loop num_threads(3) bind(thread) reduction(+: total) lastprivate(i)
  do 10 i = 1, 7
    total = total + omp_get_num_threads()
10 continue
  call holds('bind(thread)', total == 63 .and. i == 8)

  total = 0
  !$omp parallel num_threads(3) reduction(+: total)
  if (a(1) == a(1)) then
    !$omp loop
    do i = 1, 9
      total = total + 1
    end do
  end if
  !$omp end parallel
  call holds('loop under IF', total == 9)

  total = 0
  !$omp target teams num_teams(2) reduction(+: total)
  !$omp loop bind(thread)
  do i = 1, 5
    total = total + 1
  end do
  !$omp end target teams
  call holds('bind(thread) in teams', total == 10)

  !$omp target teams loop lastprivate(i)
  do i = 1, 20, 3
    a(i) = i
  end do
  call holds('target teams loop', i == 22)

  !$omp target teams distribute num_teams(3) lastprivate(last, pair) dist_schedule(static, 2)
  do i = 10, 1, -2
    last = 3*i
    pair = [i, -i]
  end do
  call holds('distribute', last == 6 .and. all(pair == [2, -2]))
  !$omp target teams distribute parallel do num_teams(3) lastprivate(last, i, j) collapse(2)
  do j = 1, 4
    do i = 1, 3
      last = 10*j + i
    end do
  end do
  call holds('distribute parallel do', last == 43 .and. i == 4 .and. j == 5)
  !$omp target teams distribute simd num_teams(3) lastprivate(last)
  do i = 1, 10
    last = 5*i
  end do
  call holds('distribute simd', last == 50)
  !$omp teams distribute parallel do simd num_teams(2) lastprivate(last)
  do i = 1, 10
    last = 7*i
  end do
  call holds('distribute parallel do simd', last == 70)

  k = -1
  !$omp teams distribute num_teams(2) default(none) shared(b)
  do j = 1, 4
    do k = 1, 4
      b(k, j) = k
    end do
  end do
  call holds('an index in teams is private', k == -1 .and. sum(b) == 40)

  b = 0
  visits = 0
  !$omp parallel do collapse(2) num_threads(3) reduction(+: visits)
  do j = 1, 4
    do i = 1, j
      b(i, j) = 1
      visits = visits + 1
    end do
  end do
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, 4
    k = 2*j
    do i = 1, 4
      b(i, j) = b(i, j) + 1
    end do
  end do
  call holds('triangular and imperfect nests', visits == 10 .and. sum(b) == 26)

  !$omp parallel do num_threads(2) schedule(static, 1)
  !$omp unroll partial(2)
  do i = 1, 8
    a(i) = omp_get_thread_num()
  end do
  !$omp unroll full
  do i = 9, 10
    a(i) = i
  end do
  !$omp end unroll
  call same('unroll', a(:10), [0, 0, 1, 1, 0, 0, 1, 1, 9, 10])

  k = 0
  !$omp simd simdlen(8)
  do i = 1, 20
    !$omp ordered simd
    k = k + 1
    a(k) = i
    !$omp end ordered
  end do
  call same('ordered simd', a, [(i, i=1, 20)])
  call finish()
end program
