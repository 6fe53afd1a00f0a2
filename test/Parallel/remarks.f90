! RUN: %threads -Rpass=spruce-parallel -c %s 2>&1 | FileCheck %s
! RUN: %threads -ffast-math -Rpass=spruce-parallel -c %s 2>&1 | FileCheck %s --check-prefix=FAST
! RUN: %threads -fordered-reductions -Rpass-missed=spruce-parallel -c %s 2>&1 | FileCheck %s --check-prefix=ORDERED
! RUN: %device -Rpass=spruce-parallel -c %s 2>&1 | FileCheck %s --check-prefix=DEVICE
subroutine statements(a, b, c, p, q, s, wide)
  real :: a(:), b(:), c(:, :), s, small(50)
  real, pointer :: p(:), q(:)
  real(16) :: wide(:)
  integer :: i
  ! CHECK-DAG: :[[@LINE+3]]:{{.*}} runs on threads, if it is large, in one region with 1 more
  ! CHECK-DAG: :[[@LINE+3]]:{{.*}} runs on threads, if it is large, in one region with 1 more
  ! DEVICE-DAG: :[[@LINE+1]]:{{.*}} runs on the device, if it is large or its data is there
  a = 2*b
  c(:, 1:size(c, 2):2) = 1
  ! CHECK-DAG: :[[@LINE+2]]:{{.*}} runs on threads
  ! ORDERED: :[[@LINE+1]]:{{.*}} runs on one thread: -fordered-reductions keeps its terms in order
  s = sum(c)
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread: it has too little work
  small = s
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread: it does input or output
  do i = 1, size(a)
    print *, small(i)
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread: its iterations may depend on each other
  do i = 2, size(a)
    a(i) = a(i - 1)*b(i)
  end do
  ! CHECK-DAG: :[[@LINE+2]]:{{.*}} the terms of 's' keep their order without REDUCE or -ffast-math
  ! FAST: :[[@LINE+1]]:{{.*}} runs on threads
  do i = 1, size(a)
    s = s + a(i)
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread: it calls a procedure that may have effects of its own
  do i = 1, size(a)
    call random_number(a(i))
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on threads, if it is large, and a run-time test finds its variables apart
  do i = 1, size(p)
    p(i) = q(i)
  end do
  ! DEVICE-DAG: :[[@LINE+1]]:{{.*}} runs on threads{{.*}} but not on the device, since it uses a type that a GPU lacks
  wide = 2*wide
end subroutine
