! A long record costs a few allocations, since its buffers double. With one for each so many items, and a copy of
! the record for each, its time would be quadratic.
!
! RUN: %spruce_counting_allocations -O1 %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program long_records
  use checks
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  interface
    integer(c_int) function take_count() bind(c, name='takeAllocationCount')
      import :: c_int
    end function take_count
  end interface
  integer, parameter :: n = 1000000
  integer :: u, i
  integer, allocatable :: a(:)

  allocate (a(n), source=0)
  open (newunit=u, status='scratch', form='unformatted')
  write (u) (i, i=1, n)
  rewind (u)
  read (u) (a(i), i=1, n)
  call check('unformatted')
  write (u, '(*(i8))') (i, i=1, n)
  backspace (u)
  read (u, '(*(i8))') (a(i), i=1, n)
  call check('formatted')
  write (u, *) (i, i=1, n)
  rewind (u)
  read (u, *) a
  call check('list-directed')
  call finish()
contains
  subroutine check(label)
    character(*), intent(in) :: label
    call holds(label//' allocations', take_count() < 60)
    call holds(label, a(1) == 1 .and. all(a(2:) - a(:n - 1) == 1))
    a = 0
    close (u)
    open (newunit=u, status='scratch')
    i = take_count()
  end subroutine check
end program long_records
