! Checks which loops run in parallel, and what they become.
!
! RUN: spruce -fopenacc -c -Rpass=spruce-offload -Rpass-missed=spruce-offload %s 2>&1 \
! RUN:   | grep 'this loop' | sort -t: -k2n | FileCheck %s
! RUN: spruce -fopenacc -c -mmlir -mlir-print-ir-after=spruce-lower-openacc %s 2>&1 \
! RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not=' acc.'
subroutine choices(a, b, p, q, place, n, s)
  integer :: n, i, j, place(n)
  real :: a(n, n), b(n), s, t
  real, pointer :: p(:), q(:)
  ! IR: omp.target
  ! IR: omp.parallel
  ! IR: omp.wsloop
  ! IR: fir.do_loop
  !$acc kernels
  ! CHECK: :[[#@LINE+1]]:{{.*}} runs in parallel
  do j = 1, n
    do i = 1, n
      if (b(i) > 0) then
        t = 1
      else
        t = 2
      end if
      a(i, j) = t * a(i, j)
    end do
  end do
  ! CHECK-NEXT: :[[#@LINE+2]]:{{.*}} in order: an iteration may use the part of 'a' that another
  ! CHECK-NEXT: :[[#@LINE+2]]:{{.*}} runs in parallel
  do j = 2, n
    do i = 1, n
      a(i, j) = a(i, j - 1)
    end do
  end do
  ! CHECK-NEXT: in order: an iteration may use the part of 'b'
  do i = 1, n
    b(place(i)) = 1
  end do
  ! CHECK-NEXT: in order: an iteration may use the part of {{.*}}'p'
  do i = 1, n
    p(i) = q(i)
  end do
  ! CHECK-NEXT: in order: an iteration may read the 's' of another
  do i = 1, n
    s = s + b(i)
  end do
  ! CHECK-NEXT: in order: the last value of 's' may be read later
  do i = 1, n
    if (b(i) > 0) s = i
  end do
  ! CHECK-NEXT: in order: it makes a call that is not PURE
  do i = 1, n
    print *, i
  end do
  ! CHECK-NEXT: runs in parallel
  ! IR: omp.wsloop reduction(
  !$acc loop reduction(+:s)
  do i = 1, n
    s = s + b(i)
  end do
  ! CHECK-NEXT: runs in parallel
  !$acc loop independent
  do i = 1, n
    b(place(i)) = 1
  end do
  !$acc end kernels

  ! CHECK-NEXT: runs in parallel
  !$acc parallel loop
  do i = 1, n
    do while (b(i) > 1)
      b(i) = b(i) / 2
    end do
  end do
  ! CHECK-NEXT: in order: an iteration may use the part of 'b'
  !$acc parallel loop auto
  do i = 2, n
    b(i) = b(i - 1)
  end do
  ! CHECK-NOT: this loop
  !$acc parallel loop seq
  do i = 1, n
    b(i) = 0
  end do
end subroutine
