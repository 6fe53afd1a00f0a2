! Checks that assumed-length character dummies are mapped whole when a target region uses them without a map clause.
!
! RUN: %offload -O0 %s && ./a.out | FileCheck %s
! RUN: %offload -O3 %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 %s %}
! CHECK: {{^}}ok{{$}}
module words
  implicit none
contains
  subroutine count_letter(one, many, r)
    character(*), intent(in) :: one, many(:)
    integer, intent(out) :: r
    integer :: i, j, hits
    hits = 0
    !$omp target map(tofrom: hits)
    do i = 1, len(one)
      if (iachar(one(i:i)) == iachar('r')) hits = hits + 100
    end do
    do j = 1, size(many)
      do i = 1, len(many)
        if (iachar(many(j)(i:i)) == iachar('r')) hits = hits + 1
      end do
    end do
    !$omp end target
    r = hits
  end subroutine
end module
program main
  use words
  implicit none
  integer :: r
  character(24) :: one
  character(7) :: many(3)
  one = 'alder, cedar and juniper'
  many = ['larch  ', 'juniper', 'cherry ']
  call count_letter(one, many, r)
  if (r /= 304) error stop 1
  print '(a)', 'ok'
end program
