! SCOPE, TASKWAIT with DEPEND, DETACH, depend objects and iterators, and the directives that are hints.
!
! RUN: spruce -fopenmp -O0 -I %inputs %s && ./a.out 2>&1 | FileCheck %s
! RUN: spruce -fopenmp -O3 -I %inputs %s && ./a.out 2>&1 | FileCheck %s
! CHECK-DAG: Warning: OpenMP ERROR directive: only a drill
! CHECK-DAG: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  use omp_lib
  implicit none
  !$omp assumes no_openmp_routines
  integer(omp_depend_kind) :: object
  integer(omp_event_handle_kind) :: event, saved
  integer :: total, own, seen(0:2), a(4), i

  total = 0
  own = 5
  !$omp parallel num_threads(3)
  !$omp scope firstprivate(own) reduction(+: total)
  own = own + omp_get_thread_num()
  total = total + own
  !$omp end scope
  seen(omp_get_thread_num()) = total
  !$omp flush acq_rel
  !$omp end parallel
  call same('scope', [seen, own], [18, 18, 18, 5])

  a = 0
  !$omp parallel num_threads(3)
  !$omp single
  do i = 1, 4
    !$omp task depend(out: a(i)) affinity(a(i)) firstprivate(i)
    call set_late(a(i), i)
    !$omp end task
  end do
  !$omp task depend(iterator(k=1:4), in: a(k)) depend(out: total)
  call set_late(total, sum(a))
  !$omp end task
  !$omp taskwait depend(in: total)
  call holds('iterator', total == 10)

  !$omp depobj(object) depend(inout: own)
  !$omp task depend(depobj: object)
  call set_late(own, 1)
  !$omp end task
  !$omp depobj(object) update(in)
  !$omp task depend(depobj: object)
  call set_late(total, own)
  !$omp end task
  !$omp depobj(object) destroy
  !$omp task depend(inout: omp_all_memory) if(.false.)
  call holds('depobj', total == 1)
  !$omp end task
  !$omp task detach(event) depend(out: total)
  saved = event
  !$omp end task
  !$omp task depend(in: total)
  call holds('detach', own == 2)
  !$omp end task
  !$omp task
  call set_late(own, 2)
  call omp_fulfill_event(event)
  !$omp end task
  !$omp taskwait
  call holds('its handle', saved == event)
  !$omp end single
  !$omp end parallel

  !$omp assume holds(total > 0)
  !$omp nothing
  !$omp error at(execution) severity(warning) message('only a '//'drill')
  !$omp end assume
  call finish()
contains
  subroutine set_late(variable, value)
    integer, intent(out) :: variable
    integer, value :: value
    double precision :: start
    start = omp_get_wtime()
    do while (omp_get_wtime() < start + 0.01)
    end do
    variable = value
  end subroutine
end program
