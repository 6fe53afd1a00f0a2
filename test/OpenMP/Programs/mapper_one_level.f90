! Checks that an implicitly mapped object brings its allocated component along and leaves the other unallocated.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
program main
  implicit none
  type :: track
    integer, allocatable :: used(:), spare(:)
  end type
  type(track) :: t
  logical :: has_spare
  integer :: i
  allocate (t%used(-1:4), source=2)
  !$omp target map(from: has_spare)
  has_spare = allocated(t%spare)
  do i = lbound(t%used, 1), ubound(t%used, 1)
    t%used(i) = t%used(i)*i + 6
  end do
  !$omp end target
  if (has_spare .or. allocated(t%spare)) error stop 1
  if (any(t%used /= [4, 6, 8, 10, 12, 14])) error stop 2
  print '(a)', 'ok'
end program
