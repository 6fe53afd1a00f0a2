! Checks that host-only routines stay out of device code while routines reached from a target region go in.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module parts
  implicit none
contains
  integer function parse(text)
    character(*), intent(in) :: text
    read (text, *) parse
  end function
  integer function leaf(k)
    integer, intent(in) :: k
    leaf = k*k
  end function
  integer function branch(k)
    integer, intent(in) :: k
    branch = leaf(k) + 1
  end function
end module
program main
  use parts
  implicit none
  integer, allocatable :: a(:)
  integer :: i, n
  n = parse('17')
  allocate (a(n + parse('0')))
  !$omp target teams distribute parallel do map(from: a)
  do i = 1, n
    a(i) = branch(i)
  end do
  if (any(a /= [(i*i + 1, i = 1, 17)])) error stop 1
  print '(a)', 'ok'
end program
