! Copies that look spare, but that the program would miss.
!
! RUN: %offload -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  use iso_c_binding
  use omp_lib
  implicit none
  type :: view
    integer, pointer :: p(:)
  end type
  type(view) :: x
  integer, target :: a(4)
  integer :: i, n, step, found
  complex(8) :: z
  character(40) :: text

  a = 7; n = 1
  !$omp target
  do i = 1, 4
    if (i > n) exit
    a(i) = 1
  end do
  !$omp end target
  call same('early exit', a, [1, 7, 7, 7])
  !$omp target
  n = 2
  do i = 1, n
    a(i) = 2
  end do
  !$omp end target
  call same('bound set inside', a, [2, 2, 7, 7])
  !$omp target
  where (a < 7) a = 3
  !$omp end target
  call same('mask', a, [3, 3, 7, 7])
  !$omp target
  do i = 1, 4
    a(i) = last()
  end do
  !$omp end target
  call same('read by a callee', a, [7, 7, 7, 7])

  x%p => a
  !$omp target map(x, x%p)
  x%p(2) = a(1) + 1
  !$omp end target
  call same('written through a pointer', a, [7, 8, 7, 7])

  found = 0
  do step = 1, 2
    !$omp target
    a(1) = a(1) + 1
    !$omp end target
    found = found + omp_target_is_present(c_loc(a), omp_get_default_device())
  end do
  call holds('presence', found == 0)

  z = 1; text = 'abc'
  !$omp target data map(to: z)
  z = 5
  !$omp target
  a(1) = int(z)
  text(2:2) = 'x'
  !$omp end target
  !$omp end target data
  call holds('a large scalar is FIRSTPRIVATE', a(1) == 5)
  call holds('a long string is TOFROM', text == 'axc')
  call finish()
contains
  integer function last()
    last = a(4)
  end function
end program
