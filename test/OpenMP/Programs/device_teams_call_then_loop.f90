! Checks a teams region on the device that calls a routine before its distributed loop.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module prelude
  implicit none
contains
  subroutine choose(k)
    integer, intent(out) :: k
    !$omp declare target
    k = 3
  end subroutine
end module
program main
  use prelude
  implicit none
  integer :: a(20), i, k
  !$omp target teams map(from: a) private(k)
  call choose(k)
  !$omp distribute parallel do
  do i = 1, 20
    a(i) = k*i
  end do
  !$omp end target teams
  if (any(a /= [(3*i, i = 1, 20)])) error stop 1
  print '(a)', 'ok'
end program
