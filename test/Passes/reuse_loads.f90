! RUN: %hlfir -fopenmp %s | spruce-opt --spruce-reuse-loads | FileCheck %s

! CHECK-LABEL: func @_QPunchanged(
! CHECK: %[[N:.*]] = fir.load
! CHECK-NOT: fir.load
! CHECK-COUNT-2: hlfir.assign %[[N]]
subroutine unchanged(n, i, j)
  i = n
  j = n
end

! CHECK-LABEL: func @_QPone_descriptor(
! CHECK: fir.load {{.*}}!fir.box
! CHECK-NOT: fir.load {{.*}}!fir.box
subroutine one_descriptor(p)
  real, pointer :: p(:)
  p(1) = 0
  p(2) = p(3)
end

! CHECK-LABEL: func @_QPpassed(
! CHECK: fir.load
! CHECK: fir.call
! CHECK: fir.load
subroutine passed(n, i, j)
  i = n
  call change(n)
  j = n
end

! CHECK-LABEL: func @_QPin_common(
! CHECK: fir.load
! CHECK: fir.call
! CHECK: fir.load
subroutine in_common(i, j)
  common n
  i = n
  call anything()
  j = n
end

! CHECK-LABEL: func @_QPis_volatile(
! CHECK-COUNT-2: fir.load
subroutine is_volatile(n, i, j)
  volatile n
  i = n
  j = n
end

! CHECK-LABEL: func @_QPatomic(
! CHECK: fir.load
! CHECK: omp.atomic.update
! CHECK: fir.load
subroutine atomic(n, i, j)
  i = n
  !$omp atomic
  n = n + 1
  j = n
end
