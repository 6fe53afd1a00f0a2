! Checks a target region that tests optional dummies, first absent and then present.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module blend
  implicit none
contains
  subroutine mix(a, extra, gain)
    integer, intent(inout) :: a(:)
    integer, intent(in), optional :: extra(:), gain
    integer :: i
    !$omp target teams distribute parallel do map(to: extra, gain)
    do i = 1, size(a)
      if (present(extra)) a(i) = a(i) + extra(i)
      if (present(gain)) a(i) = a(i)*gain
    end do
  end subroutine
end module
program main
  use blend
  implicit none
  integer :: a(3), e(3)
  a = [1, 2, 3]
  e = 10
  call mix(a)
  call mix(a, e, 2)
  if (any(a /= [22, 24, 26])) error stop 1
  print '(a)', 'ok'
end program
