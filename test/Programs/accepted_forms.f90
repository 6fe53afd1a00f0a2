! Valid statements that Flang refuses, or that it lowers to a crash.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  type part
    integer, allocatable :: v(:)
  end type
  type base
    integer :: key, row(0:2)
  end type
  type, extends(base) :: whole
    real :: grid(2, 3)
    type(part) :: parts(2)
  end type
  type(whole) :: w
  type(base) :: list(2)
  class(part), allocatable :: absent
  integer :: calls, spread, i, both(2)
  calls = 0
  spread = 0

  ! A function that gives the value of an array component is called once.
  w = whole(7, next() + spread, parts=made(), grid=twice(4))
  call same('vector', w%row, [1, 1, 1])
  call holds('matrix', all(w%grid == 8))
  w%parts(1)%v = 0
  call same('records', w%parts(2)%v, [5])
  call holds('calls', calls == 1)
  list = [(base(i, twice(i)), i = 1, 2)]
  call same('implied DO', list(2)%row, [4, 4, 4])

  block
    integer :: scratch
    scratch = 3
    do concurrent (i=0:2) local_init(scratch)
      scratch = scratch + i
      w%row(i) = scratch
    end do
    call same('LOCAL_INIT in a BLOCK', [w%row, scratch], [3, 4, 5, 3])
  end block

  w%parts(1)%v = [1, 2, 3]
  forall (i=calls:2) w%parts(i)%v = w%parts(1)%v(2:3)
  call same('FORALL with a saved section', [w%parts(1)%v, w%parts(2)%v], [2, 3, 2, 3])

  both = 1
  !$omp parallel firstprivate(both) num_threads(1)
  call same('FIRSTPRIVATE', both, [1, 1])
  !$omp end parallel
  do concurrent (i=0:2) local_init(both)
    w%row(i) = both(1) + i
  end do
  !$omp parallel firstprivate(both) num_threads(1)
  call same('FIRSTPRIVATE and LOCAL_INIT', w%row + both(2), [2, 3, 4])
  !$omp end parallel

  call holds('unallocated CLASS, for an optional VALUE', .not. is_given(absent))
  absent = made()
  call holds('allocated CLASS, for an optional VALUE', is_given(absent))
  call finish()
contains
  logical function is_given(copy)
    type(part), optional, value :: copy
    is_given = present(copy)
  end function

  integer function next()
    calls = calls + 1
    next = calls
  end function

  integer function twice(n)
    integer, intent(in) :: n
    twice = 2*n
  end function

  type(part) function made()
    made = part([5])
  end function
end program
