! Checks a target region in an internal procedure that uses its host's variables and calls a sibling.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
subroutine outer(n, a)
  implicit none
  integer, intent(in) :: n
  integer, intent(inout) :: a(n)
  integer :: shift
  shift = 7
  call launch()
contains
  subroutine launch()
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: a)
    do i = 1, n
      a(i) = twice(a(i)) + shift
    end do
  end subroutine
  integer function twice(k)
    integer, intent(in) :: k
    !$omp declare target
    twice = 2*k
  end function
end subroutine
program main
  implicit none
  integer :: a(9)
  a = 5
  call outer(9, a)
  if (any(a /= 17)) error stop 1
  print '(a)', 'ok'
end program
