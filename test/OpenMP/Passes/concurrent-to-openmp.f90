! DO CONCURRENT becomes a target region, unless its iterations share a scratch array.
!
! RUN: %after=spruce-concurrent-to-openmp -fdo-concurrent-to-openmp=device %s 2>&1 | FileCheck %s
! CHECK: warning: this DO CONCURRENT stays serial
! CHECK-LABEL: func.func @_QPreduces
! CHECK: omp.target
! CHECK: omp.teams reduction(
! CHECK: omp.distribute
! CHECK-NEXT: omp.wsloop reduction(
subroutine reduces(a, s)
  integer :: a(8), s
  do concurrent(i=1:8) reduce(+:s)
    s = s + a(i)
  end do
end subroutine

! CHECK-LABEL: func.func @_QPscratch
! CHECK-NOT: omp.
! CHECK: fir.do_concurrent
subroutine scratch(a, work)
  integer :: a(8), work(2)
  do concurrent(i=1:8)
    work = i
    a(i) = sum(work)
  end do
end subroutine
