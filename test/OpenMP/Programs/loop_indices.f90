! The indices of LOOP keep their final values, unless a clause makes them PRIVATE.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
module counters
  integer :: position
end module

program loop_indices
  use counters, renamed => position
  implicit none
  integer :: a(100), b(10, 10), i, seen, step
  integer(8) :: wide
  step = command_argument_count() - 3

  i = -1
  !$omp loop bind(thread)
  do i = 100, 1, step
    a(i) = i
  end do
  ! CHECK: thread -2
  print '(a, 1x, i0)', 'thread', i

  i = -1
  wide = -1
  !$omp parallel num_threads(4)
  !$omp loop collapse(2)
  do wide = 1, 10
    do i = 2, 9
      b(i, wide) = i
    end do
  end do
  !$omp end parallel
  ! CHECK-NEXT: parallel 10 11
  print '(a, 2(1x, i0))', 'parallel', i, wide

  i = -1
  !$omp teams loop
  do i = 1, 100
    a(i) = i
  end do
  ! CHECK-NEXT: teams 101
  print '(a, 1x, i0)', 'teams', i

  i = -1
  renamed = -1
  !$OMP LOOP BIND(THREAD) COLLAPSE(2) &
  !$OMP& PRIVATE(RENAMED)
  do renamed = 1, 10
    do i = 1, 10
      b(i, renamed) = i
    end do
  end do
  ! CHECK-NEXT: listed 11 -1
  print '(a, 2(1x, i0))', 'listed', i, renamed

  i = -1
  !$omp teams loop private(i)
  do i = 1, 100
    a(i) = i
  end do
  ! CHECK-NEXT: listed for teams -1
  print '(a, 1x, i0)', 'listed for teams', i

  !$omp target map(from: seen)
  !$omp loop bind(thread)
  do i = 1, 100
    a(i) = i
  end do
  seen = i
  !$omp end target
  ! CHECK-NEXT: target 101 -1
  print '(a, 2(1x, i0))', 'target', seen, i

  !$omp target map(tofrom: i)
  !$omp teams loop
  do i = 1, 53 + step
    a(i) = -i
  end do
  !$omp end target
  ! CHECK-NEXT: mapped 51 2500
  print '(a, 2(1x, i0))', 'mapped', i, sum(a)

  !$omp target parallel num_threads(4) defaultmap(tofrom: scalar)
  !$omp loop
  do i = 1, 20
    a(i) = i
  end do
  !$omp end target parallel
  ! CHECK-NEXT: mapped by default 21
  print '(a, 1x, i0)', 'mapped by default', i
end program
