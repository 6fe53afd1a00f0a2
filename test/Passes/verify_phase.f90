! Each phase leaves only what it says it may, at each level.
! RUN: spruce -fspruce-verify-phases -O0 -fcheck=all -fopenmp -S -emit-llvm %s
! RUN: spruce -fspruce-verify-phases -O2 -fopenmp -S -emit-llvm %s

! RUN: %hlfir %s > in.fir
! RUN: not spruce-opt --spruce-verify-phase=phase=raise in.fir 2>&1 | FileCheck %s --check-prefix=RAISE
! RAISE-DAG: the phase 'raise' has left 'hlfir.where'
! RAISE-DAG: the phase 'raise' has left 'hlfir.sum'
! RAISE-DAG: the phase 'raise' has left 'fir.call'
! RAISE-DAG: the phase 'raise' has left 'fir.do_concurrent'

! RUN: spruce-opt --spruce-raise-where --spruce-raise-intrinsics --spruce-raise-loops \
! RUN:   --spruce-verify-phase=phase=raise in.fir -o raised.fir
! RUN: not spruce-opt --spruce-verify-phase=phase=loops raised.fir 2>&1 | FileCheck %s --check-prefix=LOOPS
! LOOPS-DAG: has left 'spruce.sweep'
! LOOPS-DAG: has left 'spruce.intrinsic'
! LOOPS-DAG: has left 'hlfir.elemental'
! LOOPS-DAG: has left 'spruce.nest'

subroutine everything(a, b, s, n)
  real :: a(:), b(:)
  character(*) :: s(:)
  where (a > 0) a = b/a
  b = sum(a) + norm2(b)
  s = pack(s, a > 0)
  !$omp parallel workshare
  a = a + b
  !$omp end parallel workshare
  do concurrent(i=1:n)
    a(i) = len_trim(s(i))
  end do
  do i = 1, n
    b(i) = maxval(a(:i))
  end do
end
