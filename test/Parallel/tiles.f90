! A loop over tiles is shared if its tiles cannot overlap.
! RUN: %threads -Rpass=spruce-parallel -c %s 2>&1 | FileCheck %s
subroutine tiles(a, b, n, width, other)
  real :: a(:, :), b(:)
  integer :: n, width, other, i, j, left, block, low, high
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on threads
  do left = 1, n, width
    do j = left, min(left + width - 1, n)
      a(:, j) = a(:, j) + b
    end do
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on threads
  do block = 1, (n + width - 1)/width
    low = (block - 1)*width + 1
    high = min(n, block*width)
    do i = low, high
      b(i) = sqrt(b(i))
    end do
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on threads
  do left = 1, n, 64
    high = min(left + 63, n)
    b(left:high) = 2*b(left:high)
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread
  do left = 1, n, width
    do i = left, min(left + width, n)
      b(i) = b(i) + 1
    end do
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread
  do left = 1, n, width
    do i = left, max(left + width - 1, other)
      b(i) = b(i) + 1
    end do
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread
  do left = 1, n, width
    do i = left, left + width - 1
      b(i) = b(i + 1)
    end do
  end do
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs on one thread
  do left = 1, n, width
    do i = left, left + other - 1
      b(i) = b(i) + 1
    end do
  end do
end subroutine
