! The threads of a cancelled region leave it at the next barrier, explicit or implicit.
!
! RUN: spruce -fopenmp -O1 %s && env OMP_CANCELLATION=true timeout 60 ./a.out | FileCheck %s
! RUN: spruce -fopenmp -static %s && env OMP_CANCELLATION=true timeout 60 ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
program main
  use omp_lib
  implicit none
  integer :: stage, reached, a(0:9), i, k
  do stage = 1, 5
    reached = 0
    a = 0
    !$omp parallel num_threads(3)
    !$omp cancel parallel if (stage == 1 .and. omp_get_thread_num() == 1)
    !$omp barrier
    !$omp atomic write
    reached = 1
    !$omp barrier
    !$omp cancel parallel if (stage == 2 .and. omp_get_thread_num() == 0)
    !$omp do
    do i = 1, 9
      a(i) = -1
    end do
    !$omp atomic write
    reached = 2
    !$omp barrier
    !$omp cancel parallel if (stage == 3 .and. omp_get_thread_num() == 2)
    !$omp do ordered(1) lastprivate(conditional: k)
    do i = 1, 9
      !$omp ordered doacross(sink: i - 1)
      a(i) = a(i - 1) + 1
      k = i
      !$omp ordered doacross(source:)
    end do
    !$omp atomic write
    reached = 3
    !$omp barrier
    !$omp cancel parallel if (stage == 4 .and. omp_get_thread_num() == 1)
    !$omp single
    k = k + a(9)
    !$omp end single
    !$omp atomic write
    reached = 4
    !$omp end parallel
    if (reached /= stage - 1) error stop 1
  end do
  if (k /= 18) error stop 2
  print '(a)', 'ok'
end program
