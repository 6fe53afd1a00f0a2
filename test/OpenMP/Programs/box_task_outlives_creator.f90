! Checks that a deferred task has its own descriptor for a module array after the creating routine has returned.
!
! RUN: spruce -fopenmp -O0 %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O3 %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
module ledger
  implicit none
  integer :: table(12) = 3, early = -1, late = -1
contains
  subroutine add_up(v, total)
    integer, intent(in) :: v(:)
    integer, intent(out) :: total
    character(80) :: line
    integer :: copy(4)
    if (size(v) /= 4) error stop 1
    write (line, '(4i6)') v
    read (line, *) copy
    total = sum(copy)
  end subroutine
  recursive subroutine spawn(depth)
    integer, intent(in) :: depth
    if (depth > 0) then
      call spawn(depth - 1)
      early = early + 1
      return
    end if
    call add_up(table(1:12:3), early)
    !$omp task
    call add_up(table(1:12:3), late)
    !$omp end task
  end subroutine
  recursive subroutine scribble(depth)
    integer, intent(in) :: depth
    integer, volatile :: pad(512)
    pad = -1
    if (depth > 0) call scribble(depth - 1)
    pad(1) = pad(2)
  end subroutine
end module
program main
  use ledger
  use omp_lib
  implicit none
  integer :: go, seen
  integer, volatile :: depth
  go = 0
  depth = 3
  !$omp parallel num_threads(2) private(seen)
  if (omp_get_thread_num() == 0) then
    call spawn(depth)
    call scribble(depth)
    !$omp atomic write
    go = 1
  else
    do
      !$omp atomic read
      seen = go
      if (seen == 1) exit
    end do
  end if
  !$omp end parallel
  if (early /= 15 .or. late /= 12) error stop 2
  print '(a)', 'ok'
end program
