! What a variable gets without a clause, and under DEFAULTMAP.
!
! RUN: %offload -O0 -fno-optimize-transfers -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module store
  implicit none
  real, target :: shared = 1
  integer, allocatable :: pool(:)
  !$omp declare target(pool)
end module

program main
  use checks
  use store
  use iso_c_binding
  implicit none
  integer, parameter :: fixed(3) = [1, 2, 3]
  integer :: plain, v(3), r
  integer, target :: small
  integer, pointer :: p
  complex(8), target :: large
  complex(8) :: z
  logical, target :: flag
  character(2) :: short
  character(40) :: long
  type(c_ptr) :: handle, same_handle

  plain = 1; small = 1; large = 1; flag = .false.; z = 1
  !$omp target
  plain = 2; small = 2; large = 2; flag = .true.; shared = 2; z = 2
  !$omp end target
  call holds('FIRSTPRIVATE', plain == 1 .and. z == 1)
  call holds('TARGET', small == 2 .and. large == 2 .and. flag .and. shared == 2)
  p => small
  !$omp target map(from: r)
  p = 3
  r = small
  !$omp end target
  call holds('one with its pointer', r == 3 .and. small == 3)
  call set_dummies(small)
  call holds('dummy', small == 4)
  call holds('constant actual', add(5, fixed) == 11)
  associate (name => small)
    !$omp target
    name = 5
    !$omp end target
  end associate
  call holds('associate name', small == 5)

  handle = c_loc(small); same_handle = handle
  flag = .false.
  !$omp target map(to: same_handle)
  flag = c_associated(handle, same_handle)
  !$omp end target
  call holds('C_PTR', flag)
  pool = [1, 2, 3]
  !$omp target
  pool(:) = 2*pool
  !$omp end target
  call same('DECLARE TARGET allocatable', pool, [2, 4, 6])

  short = 'a'; long = 'a'; v = 1
  !$omp target defaultmap(to)
  short = 'b'; long = 'b'; small = 6; v = 2
  !$omp end target
  call holds('TO', short == 'a' .and. long == 'a' .and. small == 5 .and. all(v == 1))
  !$omp target defaultmap(to: scalar)
  short = 'b'; long = 'b'
  !$omp end target
  call holds('a string is no scalar', short == 'b' .and. long == 'b')
  call set_aggregates(v, long)
  call holds('TO for aggregates', all(v == 1) .and. long == 'b')
  !$omp target data map(tofrom: plain, z)
  !$omp target defaultmap(to: scalar)
  plain = 7; z = 7
  !$omp end target
  !$omp end target data
  call holds('TO finds what is present', plain == 7 .and. z == 7)
  call finish()
contains
  subroutine set_dummies(x, missing)
    integer, target :: x
    integer, target, optional :: missing
    !$omp target
    if (.not. present(missing)) x = 4
    !$omp end target
  end subroutine
  integer function add(x, y) result(s)
    integer, target, intent(in) :: x
    integer, intent(in) :: y(3)
    !$omp target map(from: s)
    s = x + y(1) + y(2) + y(3)
    !$omp end target
  end function
  subroutine set_aggregates(x, text)
    integer :: x(:)
    character(*) :: text
    !$omp target defaultmap(to: aggregate)
    x = 3; text(1:1) = 'c'
    !$omp end target
  end subroutine
end program
