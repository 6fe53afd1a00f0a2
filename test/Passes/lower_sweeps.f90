! RUN: %hlfir %s | spruce-opt --spruce-reuse-loads --spruce-fuse-elementals \
! RUN:   --spruce-scalarize-assignments --spruce-fuse-elementals --canonicalize -o sweeps.fir
! RUN: spruce-opt --spruce-lower-sweeps --spruce-emit-nests sweeps.fir \
! RUN:   | FileCheck %s --implicit-check-not=spruce.sweep
! RUN: not spruce-opt --spruce-lower-sweeps=plan=best sweeps.fir 2>&1 | FileCheck %s --check-prefix=BAD
! BAD: unknown array plan 'best'

! CHECK-LABEL: func @_QPcollapsed(
! CHECK: fir.do_loop {{.*}} to %c1{{(_[0-9]+)?}} step
! CHECK: fir.do_loop {{.*}} to %c600{{.*}} unordered
subroutine collapsed(a, b)
  real :: a(20, 30), b(20, 30)
  a = a + b
end

! CHECK-LABEL: func @_QPbackward(
! CHECK-NOT: fir.allocmem
! CHECK: fir.do_loop {{.*}} step %c-1
! CHECK-NOT: unordered
! CHECK-SAME: {{$}}
subroutine backward(a)
  real :: a(99)
  a(2:) = a(:98) + 1
end

! CHECK-LABEL: func @_QPcopies(
! CHECK: llvm.intr.memcpy
! CHECK: fir.call
! CHECK: llvm.intr.memmove
subroutine copies(a, b)
  real :: a(99), b(99)
  a = b
  call separate()
  a(2:) = a(:98)
end

! CHECK-LABEL: func @_QPwindow(
! CHECK: fir.allocmem !fir.array<98x2xf32>
subroutine window(a)
  real :: a(100, 100)
  a(2:99, 2:99) = a(1:98, 2:99) + a(3:100, 2:99) + a(2:99, 1:98) + a(2:99, 3:100)
end

! CHECK-LABEL: func @_QPguarded(
! CHECK-NOT: fir.allocmem
! CHECK: fir.if
! CHECK-NOT: fir.allocmem
! CHECK: fir.do_loop
! CHECK: } else {
! CHECK: fir.allocmem
! CHECK: fir.do_loop {{.*}}spruce.cold
subroutine guarded(p, q)
  real, pointer :: p(:), q(:)
  p = q + 1
end

! CHECK-LABEL: func @_QPcontracted(
! CHECK: %[[T:.*]]:2 = hlfir.declare {{.*}}"_QFcontractedEt"
! CHECK: fir.do_loop
! CHECK-NOT: {{fir.do_loop|designate }}%[[T]]#
! CHECK-NOT: fir.do_loop
subroutine contracted(a, b)
  real :: a(99), b(99), t(99)
  t = a + 1
  b = t*t
end

! CHECK-LABEL: func @_QPkept_apart(
! CHECK-COUNT-2: fir.do_loop
subroutine kept_apart(a, b)
  real :: a(99), b(99)
  a = b + 1
  b = a(99:1:-1) + 1
end
