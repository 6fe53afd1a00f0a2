! Mathematical functions in device code. NVIDIA's hold assembly, which is not simulated.
!
! UNSUPPORTED: gpu=simulated
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  real(8) :: x(4) = [1, 2, 2, 4], y(9)
  complex(8) :: z = (3, 4)
  integer :: a(3) = [1, 2, 3]
  !$omp target map(tofrom: z)
  y = [norm2(x), sqrt(x(4)), exp(x(1) - 1), x(2)**x(3), x(2)**a(3), mod(7d0, x(4)), modulo(-7d0, x(4)), &
       real(nint(x(1) + 0.6d0) + floor(-x(1)/2), 8), abs(z)]
  z = z/(0, 1)
  !$omp end target
  call holds('mathematics', all(abs(y - [5, 2, 1, 4, 8, 3, 1, 1, 5]) < 1d-12) .and. abs(z - (4, -3)) < 1d-12)
  call finish()
end program
