! Checks a block-local automatic array and an associate name, both set up outside the target region that uses them.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module blend
  implicit none
contains
  subroutine mix(a)
    integer, intent(inout) :: a(0:, :)
    integer :: i
    block
      integer :: ramp(0:size(a, 1) - 1)
      ramp = [(i, i = 0, size(a, 1) - 1)]
      associate (col => a(:, 2))
        !$omp target teams distribute parallel do
        do i = 1, size(col)
          col(i) = col(i) + ramp(i - 1)
        end do
      end associate
    end block
  end subroutine
end module
program main
  use blend
  implicit none
  integer :: a(3, 2)
  a = 1
  call mix(a)
  if (any(a(:, 1) /= 1) .or. any(a(:, 2) /= [1, 2, 3])) error stop 1
  print '(a)', 'ok'
end program
