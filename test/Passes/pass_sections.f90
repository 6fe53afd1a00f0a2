! RUN: %hlfir %s | spruce-opt --spruce-raise-intrinsics --spruce-raise-loops --canonicalize \
! RUN:   --spruce-pass-sections | FileCheck %s

! CHECK-LABEL: func @_QPblock(
! CHECK-NOT: hlfir.copy_in
! CHECK: fir.if
! CHECK-NOT: hlfir.copy_in
! CHECK: fir.call @_QPscale.strided.1(
! CHECK: } else {
! CHECK: hlfir.copy_in
! CHECK: fir.call @_QPscale(
! CHECK: hlfir.copy_out
subroutine block(u, n)
  real :: u(100, 100)
  call scale(n, u(1:n, 1:n))
end

! CHECK-LABEL: func @_QPcopied(
! CHECK-NOT: strided
subroutine copied(u, n)
  real :: u(100, 100)
  call passes_on(n, u(1:n, 1:n))
  call assumed_size(n, u(1:n, 1:n))
  call elsewhere(n, u(1:n, 1:n))
end

! CHECK-LABEL: func @_QPscale(
! CHECK: func private @_QPscale.strided.1({{.*}}, %arg1: !fir.box<!fir.array<?x?xf32>>
! CHECK: fir.shift
! CHECK-NOT: strided
subroutine scale(n, x)
  real :: x(0:n - 1, n)
  x = 2*x
end

! An element that is passed on may stand for the rest of the array.
subroutine passes_on(n, x)
  real :: x(n, n)
  call other(x(1, 1))
end

subroutine assumed_size(n, x)
  real :: x(n, *)
  x(1, 1) = 0
end
