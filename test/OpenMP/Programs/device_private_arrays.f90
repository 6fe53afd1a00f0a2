! Checks firstprivate and run-time sized private arrays in an offloaded loop.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module poly
  implicit none
contains
  subroutine evaluate(m, y)
    integer, intent(in) :: m
    integer, intent(out) :: y(50)
    integer :: coef(3), powers(m), i, k
    coef = [1, 2, 3]
    !$omp target teams distribute parallel do firstprivate(coef) private(powers, k) map(from: y)
    do i = 1, 50
      y(i) = 0
      do k = 1, m
        powers(k) = i**(k - 1)
        y(i) = y(i) + coef(k)*powers(k)
      end do
    end do
  end subroutine
end module
program main
  use poly
  implicit none
  integer :: y(50), i
  call evaluate(3, y)
  if (any(y /= [(1 + 2*i + 3*i*i, i = 1, 50)])) error stop 1
  print '(a)', 'ok'
end program
