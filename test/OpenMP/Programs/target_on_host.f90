! However a region comes to run on the host, an initial thread of its own runs it.
!
! UNSUPPORTED: gpu
! RUN: spruce -fopenmp -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O2 -I %inputs %s && ./a.out | FileCheck %s
! RUN: env OMP_TARGET_OFFLOAD=disabled ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module regions
  use omp_lib
  implicit none
contains
  logical function is_initial()
    is_initial = omp_get_level() == 0 .and. omp_get_thread_num() == 0 .and. &
                 omp_get_num_threads() == 1 .and. .not. omp_in_parallel() .and. &
                 .not. omp_in_final() .and. omp_get_num_teams() == 1
  end function

  logical function all_start_afresh()
    logical :: good(4)
    !$omp target map(from: good(1:1))
    good(1) = is_initial()
    !$omp end target
    !$omp target if(.false.) map(from: good(2:2))
    good(2) = is_initial()
    !$omp end target
    !$omp target device(omp_get_initial_device()) map(from: good(3:3))
    good(3) = is_initial()
    !$omp end target
    !$omp target if(.false.) nowait map(from: good(4:4))
    good(4) = is_initial()
    !$omp end target
    !$omp taskwait
    all_start_afresh = all(good)
  end function

  ! The orphaned constructs bind to the region's thread, not to the caller's team.
  subroutine fill(a, text, bias, missing)
    integer :: a(:), i
    character(*) :: text
    integer, value :: bias
    integer, optional :: missing(:)
    !$omp target if(.false.)
    !$omp do
    do i = 1, size(a)
      a(i) = i + bias + len(text)
    end do
    !$omp barrier
    !$omp single
    if (.not. present(missing)) text = 'done'
    !$omp end single
    !$omp end target
  end subroutine

  integer function sum_by_teams(n) result(s)
    integer :: n, i
    s = 0
    !$omp target teams distribute parallel do reduction(+: s) if(target: .false.)
    do i = 1, n
      s = s + i
    end do
  end function

  logical function waits_for_task() result(done)
    real(8) :: start
    done = .false.
    !$omp target if(.false.) map(tofrom: done)
    !$omp task shared(done) private(start)
    start = omp_get_wtime()
    do while (omp_get_wtime() - start < 0.02)
    end do
    done = .true.
    !$omp end task
    !$omp end target
  end function

  logical function keeps_controls()
    integer(omp_sched_kind) :: kind
    integer :: chunk, inherited
    call omp_set_num_threads(2)
    call omp_set_schedule(omp_sched_dynamic, 3)
    call omp_set_dynamic(.false.)
    !$omp target if(.false.) map(from: inherited)
    inherited = omp_get_max_threads()
    call omp_set_num_threads(5)
    call omp_set_schedule(omp_sched_guided, 7)
    call omp_set_dynamic(.true.)
    !$omp end target
    call omp_get_schedule(kind, chunk)
    keeps_controls = inherited == 2 .and. omp_get_max_threads() == 2 .and. &
                     kind == omp_sched_dynamic .and. chunk == 3 .and. .not. omp_get_dynamic()
  end function

  subroutine try_all(good)
    logical :: good(5)
    integer :: a(6), i
    character(4) :: text
    a = 0
    call fill(a, text, 1)
    good(1) = all(a == [(i + 5, i = 1, 6)]) .and. text == 'done'
    good(2) = all_start_afresh()
    good(3) = sum_by_teams(100) == 5050
    good(4) = waits_for_task()
    good(5) = keeps_controls()
  end subroutine
end module

program main
  use checks
  use regions
  implicit none
  logical :: good(5, 0:2)
  integer :: seen(2)

  call try_all(good(:, 0))
  call holds('from serial code', all(good(:, 0)))
  good = .false.
  !$omp parallel num_threads(3)
  call try_all(good(:, omp_get_thread_num()))
  !$omp end parallel
  call holds('from each thread', all(good))
  good = .false.
  !$omp task final(.true.) shared(good)
  call try_all(good(:, 0))
  !$omp end task
  !$omp taskwait
  call holds('from a task', all(good(:, 0)))

  !$omp target teams num_teams(7) if(target: .false.) map(from: seen)
  seen(1) = omp_get_num_teams()
  !$omp end target teams
  call holds('NUM_TEAMS', seen(1) == 7)
  !$omp target thread_limit(2) if(.false.) map(from: seen)
  !$omp parallel
  seen(2) = omp_get_num_threads()
  !$omp end parallel
  !$omp end target
  call holds('THREAD_LIMIT', seen(2) <= 2 .and. omp_get_thread_limit() > 2)
  call finish()
end program
