! Cray pointees laid over a TARGET array; a common extension, not standard Fortran.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program cray_pointers
  use checks
  use, intrinsic :: iso_c_binding, only: c_intptr_t
  implicit none
  integer, target :: store(10)
  integer :: u(6), v(6)
  integer(c_intptr_t) :: pu, pv
  pointer (pu, u), (pv, v)

  call ramp(store)
  pu = loc(store(2))
  u(2:6) = u(1:5) + 10
  call same('shift inside one pointee', store, [1, 2, 12, 13, 14, 15, 16, 8, 9, 10])
  call ramp(store)
  pu = loc(store(1))
  u = u + 10
  pu = loc(store(3))
  u = u + 100
  call same('pointer moved between statements', store, [11, 12, 113, 114, 115, 116, 107, 108, 9, 10])
  call ramp(store)
  pu = loc(store(1))
  pv = loc(store(2))
  v = u*2
  call same('two pointees', store, [1, 2, 4, 6, 8, 10, 12, 8, 9, 10])
  call ramp(store)
  v = store(1:6) + 20
  call same('pointee and its target', store, [1, 21, 22, 23, 24, 25, 26, 8, 9, 10])
  call finish()
end program cray_pointers
