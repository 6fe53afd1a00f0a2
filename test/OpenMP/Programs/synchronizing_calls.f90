! A call that waits for other threads brings in their stores, whatever kind of procedure it is.
!
! RUN: split-file %s src
! RUN: spruce -fopenmp -O3 -I %inputs src/far.f90 src/main.f90 && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}

!--- far.f90
integer function meet_far()
  !$omp barrier
  meet_far = 0
end function

!--- main.f90
include 'checks.inc'

module team
  use checks
  use omp_lib
  implicit none
  integer, external :: meet_far
contains
  integer function meet()
    !$omp barrier
    meet = 0
  end function

  integer function meet_by_proxy()
    meet_by_proxy = meet()
  end function

  subroutine meet_twice(status)
    integer :: status
    status = meet() + meet()
  end subroutine

  subroutine watch(stage, seen)
    integer :: stage, seen(4), status, i
    if (omp_get_thread_num() == 0) then
      do i = 2, 4
        status = meet()
        stage = i
        status = meet()
      end do
    else
      seen(1) = stage
      call meet_twice(status)
      seen(2) = stage
      status = meet_by_proxy()
      status = meet_by_proxy()
      seen(3) = stage
      status = meet_far()
      status = meet_far()
      seen(4) = stage
    end if
  end subroutine
end module

program main
  use team
  implicit none
  integer :: stage, seen(4)
  stage = 1
  !$omp parallel num_threads(2)
  call watch(stage, seen)
  !$omp end parallel
  call same('stages', seen, [1, 2, 3, 4])
  call finish()
end program
