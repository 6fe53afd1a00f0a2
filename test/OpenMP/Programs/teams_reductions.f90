! Each team has its own copy of what TEAMS reduces, so that none loses another's part.
!
! DEFINE: %{run} = env OMP_NUM_THREADS=2 KMP_WARNINGS=0 ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O0 %s && %{run}
! RUN: spruce -fopenmp -O3 %s && %{run}
! RUN: %offload -O0 %s && %{run}
! RUN: %offload -O3 %s && %{run}
! CHECK: {{^}}ok{{$}}
program main
  use omp_lib
  implicit none
  call start_afresh()
  call of_every_kind()
  call through_threads()
  call with_idle_teams(command_argument_count())
  print '(a)', 'ok'
contains
  ! With a shared copy, a later team would see an earlier one's work.
  subroutine start_afresh()
    integer :: total, seen(4), league
    total = 100
    seen = 0
    !$omp target teams num_teams(4) reduction(+: total) map(tofrom: seen) map(from: league)
    total = total + 1
    seen(omp_get_team_num() + 1) = total
    if (omp_get_team_num() == 0) league = omp_get_num_teams()
    !$omp end target teams
    if (any(seen(:league) /= 1)) error stop 'the teams share a copy'
    if (total /= 100 + league) error stop 'a team was lost'
  end subroutine

  subroutine of_every_kind()
    integer, parameter :: n = 200000
    integer :: i, total, top, bins(0:3)
    integer, allocatable :: counts(:)
    complex(8) :: pair
    logical :: found
    total = 7
    top = -1
    bins = 1
    counts = [2, 3]
    pair = (1, 1)
    found = .false.
    !$omp target teams distribute num_teams(4) reduction(+: total, bins, counts, pair) &
    !$omp   reduction(max: top) reduction(.or.: found)
    do i = 1, n
      total = total + 1
      bins(mod(i, 4)) = bins(mod(i, 4)) + 1
      counts(mod(i, 2) + 1) = counts(mod(i, 2) + 1) + 1
      pair = pair + (1, -1)
      top = max(top, i)
      found = found .or. i == 5
    end do
    if (total /= n + 7 .or. top /= n .or. .not. found) error stop 'scalars'
    if (pair /= cmplx(1 + n, 1 - n, 8)) error stop 'a complex number'
    if (any(bins /= 1 + n / 4) .or. any(counts /= [2, 3] + n / 2)) error stop 'arrays'
  end subroutine

  subroutine through_threads()
    integer :: i, round, total
    do round = 1, 300
      total = round
      !$omp target teams distribute parallel do num_teams(8) reduction(+: total)
      do i = 1, 800
        total = total + i
      end do
      if (total /= round + 400 * 801) error stop 'teams of threads'
    end do
  end subroutine

  subroutine with_idle_teams(zero)
    integer :: zero, i, total, nothing(0)
    integer, allocatable :: shifted(:)
    integer, pointer :: aimed(:)
    total = 7
    !$omp target teams distribute num_teams(4) reduction(+: total, nothing)
    do i = 1, zero
      total = total + 1
    end do
    if (total /= 7) error stop 'an empty loop'
    allocate (shifted(-1:0), aimed(2), source=1)
    !$omp target teams distribute num_teams(4) reduction(+: shifted, aimed)
    do i = 1, 2
      shifted(i - 2) = shifted(i - 2) + i
      aimed(i) = aimed(i) + i
    end do
    if (any(shifted /= [2, 3])) error stop 'lower bounds'
    if (any(aimed /= [2, 3])) error stop 'a pointer'
    deallocate (aimed)
  end subroutine
end program
