! A static program has its threads from GCC's runtime, behind LLVM's entry points.
! RUN: spruce -O2 -static -fopenmp %s && ./a.out | FileCheck %s
! CHECK: 2 5050 5050 100 55 2 T
program static_link
  use omp_lib
  implicit none
  integer :: threads, total, dynamic, counted, tasks, i, copied, order(20), next
  integer(omp_nest_lock_kind) :: lock
  integer, save :: own
  !$omp threadprivate(own)
  total = 0; dynamic = 0; counted = 0; tasks = 0; copied = 0; next = 0
  call omp_init_nest_lock(lock)
  !$omp parallel num_threads(2)
  !$omp single
  threads = omp_get_num_threads()
  own = 1
  do i = 1, 10
    !$omp task firstprivate(i)
    !$omp atomic
    tasks = tasks + i
    !$omp end task
  end do
  !$omp end single copyprivate(own)
  !$omp critical
  copied = copied + own
  !$omp end critical
  !$omp do reduction(+: total)
  do i = 1, 100
    total = total + i
  end do
  !$omp do schedule(dynamic, 3) reduction(+: dynamic)
  do i = 100, 1, -1
    dynamic = dynamic + i
    call omp_set_nest_lock(lock)
    counted = counted + 1
    call omp_unset_nest_lock(lock)
  end do
  !$omp do ordered schedule(static, 1)
  do i = 1, 20
    !$omp ordered
    next = next + 1
    order(next) = i
    !$omp end ordered
  end do
  !$omp end parallel
  print *, threads, total, dynamic, counted, tasks, copied, all(order == [(i, i=1, 20)])
end program
