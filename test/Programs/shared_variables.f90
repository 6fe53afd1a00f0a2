! A call may bring in what other threads have stored, even in variables that it is not given.
!
! RUN: spruce -O2 -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module turns
  use checks
  use omp_lib
  implicit none
contains
  subroutine wait_for_the_other()
    !$omp barrier
    !$omp barrier
  end subroutine wait_for_the_other

  subroutine barriers()
    integer, target :: list(3)
    integer, pointer :: p(:)
    integer :: n, i, before, after, got(2)
    n = 1
    call ramp(list)
    p => list
    !$omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) then
      before = n
      call wait_for_the_other()
      after = n
      do i = 1, 2
        got(i) = p(1)
        call wait_for_the_other()
      end do
    else
      !$omp barrier
      n = 2
      !$omp barrier
      !$omp barrier
      p => list(3:)
      !$omp barrier
      call wait_for_the_other()
    end if
    !$omp end parallel
    call same('barriers in a subroutine', [before, after, got], [1, 2, 1, 3])
  end subroutine barriers

  subroutine locks()
    integer(omp_lock_kind) :: read_once, changed
    integer :: n, before, after
    n = 1
    call omp_init_lock(read_once)
    call omp_init_lock(changed)
    !$omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) then
      call omp_set_lock(read_once)
      !$omp barrier
      before = n
      call omp_unset_lock(read_once)
      call omp_set_lock(changed)
      after = n
    else
      call omp_set_lock(changed)
      !$omp barrier
      call omp_set_lock(read_once)
      n = 2
      call omp_unset_lock(changed)
    end if
    !$omp end parallel
    call same('locks', [before, after], [1, 2])
  end subroutine locks
end module turns

program main
  use turns
  implicit none
  call barriers()
  call locks()
  call finish()
end program main
