! PRIVATE and FIRSTPRIVATE on TARGET, for each kind of variable.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  type :: bag
    integer :: k
    integer, allocatable :: v(:)
  end type
  type(bag) :: b
  integer, allocatable :: d(:)
  integer :: fixed(3), got(5), k
  character(4) :: word
  k = 7; fixed = [1, 2, 3]; d = [4, 5]; b = bag(8, [9, 10]); word = 'abcd'

  !$omp target firstprivate(k, fixed, d, b, word) map(from: got)
  got = [k, sum(fixed), sum(d), b%k + sum(b%v), ichar(word(2:2))]
  k = 0; fixed = 0; d(:) = 0; b%k = 0; b%v(:) = 0; word(2:2) = 'x'
  !$omp end target
  call same('firstprivate', got, [7, 6, 9, 27, ichar('b')])
  call originals_are_kept()

  !$omp target private(k, fixed, d) map(from: got)
  k = 1; fixed = 2; d(:) = 3
  got = [k, sum(fixed), sum(d), size(d), lbound(d, 1)]
  !$omp end target
  call same('private', got, [1, 6, 6, 2, 1])
  call originals_are_kept()

  call dummies(fixed(3:1:-2), 3, fixed)
  call originals_are_kept()
  call finish()
contains
  subroutine originals_are_kept()
    call same('originals', [k, fixed, d, b%k, b%v], [7, 1, 2, 3, 4, 5, 8, 9, 10])
    call holds('string', word == 'abcd')
  end subroutine

  subroutine dummies(x, n, y)
    integer :: x(0:), n, y(n), r(2)
    !$omp target firstprivate(x, y) map(from: r)
    r = [10*x(0) + x(1), y(n)]
    x = 0
    y = 0
    !$omp end target
    call same('dummies', r, [31, 3])
  end subroutine
end program
