! Memory that cannot be had stops the program with the place and the size, without any option.
!
! RUN: spruce -O0 -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O2 -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O3 -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
include 'cases.inc'

program out_of_memory
  use cases
  implicit none
  interface
    ! Stands for any use that the compiler cannot see into.
    subroutine consume(file, x, bytes) bind(c, name='write')
      integer, value :: file
      real, intent(in) :: x(*)
      integer(8), value :: bytes
    end subroutine consume
  end interface
  real, allocatable :: a(:), m(:, :)
  real, pointer :: p(:)
  class(*), allocatable :: anything(:)
  integer(8) :: n
  integer :: status

  n = hidden(1000)*1000000_8

  select case (case_number())
  case (1)
    allocate (a(n)); call consume(-1, a, 0_8)
    ! CHECK: status 2 {{.*}}out_of_memory.f90:[[@LINE-1]]: {{.*}}cannot allocate 4000000000 bytes of memory for 'a'
  case (2)
    allocate (p(n))
    ! CHECK-NEXT: status 2 {{.*}}out_of_memory.f90:[[@LINE-1]]: {{.*}}cannot allocate 4000000000 bytes of memory for 'p'
  case (3)
    allocate (anything(n), source=1d0)
    ! CHECK-NEXT: status 2 {{.*}}out_of_memory.f90:[[@LINE-1]]: {{.*}}cannot allocate 8000000000 bytes of memory for 'anything'
  case (4)
    allocate (m(2_8**hidden(32), 2_8**hidden(32))); call consume(-1, m, 0_8)
    ! CHECK-NEXT: status 2 {{.*}}out_of_memory.f90:[[@LINE-1]]: {{.*}}cannot allocate more than 9223372036854775807 bytes of memory for 'm'
  case (5)
    allocate (a(n/2)); call consume(-1, a + 1, 0_8)
    ! CHECK-NEXT: status 2 {{.*}}out_of_memory.f90:[[@LINE-1]]: {{.*}}cannot allocate 2000000000 bytes of memory for a temporary
  case (6)
    allocate (a(n/2)); call consume(-1, a(size(a):1:-1), 0_8)
    ! CHECK-NEXT: status 2 {{.*}}out_of_memory.f90:[[@LINE-1]]: {{.*}}cannot allocate 2000000000 bytes of memory for a temporary
  case (7)
    call automatic(n)
    ! CHECK-NEXT: status 2 {{.*}}out_of_memory.f90:{{[0-9]+}}: {{.*}}cannot allocate 4000000000 bytes of memory for 'work'
  case (8)
    call consume(-1, result_of(n), 0_8)
    ! CHECK-NEXT: status 2 {{.*}}out_of_memory.f90:[[@LINE-1]]: {{.*}}cannot allocate 4000000000 bytes of memory for a temporary
  end select
  allocate (a(n), stat=status)
  print *, 'fine', status /= 0
  ! CHECK-NEXT: status 0 fine T

contains

  subroutine automatic(k)
    integer(8) :: k
    real :: work(k)
    call consume(-1, work, 0_8)
  end subroutine automatic

  function result_of(k)
    integer(8) :: k
    real :: result_of(k)
    call consume(-1, result_of, 0_8)
  end function result_of
end program out_of_memory
