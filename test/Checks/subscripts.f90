! Subscripts, sections and substrings out of bounds, each with its place, name and values.
!
! RUN: spruce -O0 -fcheck=bounds -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O2 -fcheck=bounds -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O3 -fcheck=bounds -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
include 'cases.inc'

program subscripts
  use cases
  implicit none
  type :: cell
    real :: corners(0:3) = 0
    real, allocatable :: extra(:)
    character(5) :: tag = ''
  end type cell
  integer, parameter :: primes(4) = [2, 3, 5, 7]
  real, target :: a(10) = 0, m(-1:2, 3) = 0
  real, pointer :: p(:)
  type(cell) :: cells(2)
  character(8) :: word = 'abcdefgh'
  character(:), allocatable :: line
  integer :: i, n, v(3)

  n = hidden(10)
  v = [1, n + 1, 2]
  p(5:) => a(2:4)
  line = 'abc'
  allocate (cells(2)%extra(2:3))

  select case (case_number())
  case (1)
    a(n + 1) = 1
    ! CHECK: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 11 is outside the bounds 1:10 of dimension 1 of 'a'
  case (2)
    print *, a(n - 10)
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 0 is outside the bounds 1:10 of dimension 1 of 'a'
  case (3)
    m(n - 12, 1) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript -2 is outside the bounds -1:2 of dimension 1 of 'm'
  case (4)
    m(0, n - 6) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 4 is outside the bounds 1:3 of dimension 2 of 'm'
  case (5)
    p(n - 6) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 4 is outside the bounds 5:7 of dimension 1 of 'p'
  case (6)
    cells(n)%tag = word
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 10 is outside the bounds 1:2 of dimension 1 of 'cells'
  case (7)
    cells(:)%corners(n - 6) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 4 is outside the bounds 0:3 of dimension 1 of 'cells%corners'
  case (8)
    cells(2)%extra(n - 9) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 1 is outside the bounds 2:3 of dimension 1 of 'cells%extra'
  case (9)
    print *, primes(n)
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 10 is outside the bounds 1:4 of dimension 1 of 'primes'
  case (10)
    a(2:n + 1) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}section subscript 11 is outside the bounds 1:10 of dimension 1 of 'a'
  case (11)
    a(n:-2:-5) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}section subscript 0 is outside the bounds 1:10 of dimension 1 of 'a'
  case (12)
    a(1:5:n - 10) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}a stride is zero
  case (13)
    a(v) = 1
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 11 is outside the bounds 1:10 of dimension 1 of 'a'
  case (14)
    print *, sum(a(v))
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 11 is outside the bounds 1:10 of dimension 1 of 'a'
  case (15)
    forall (i=1:n) a(i) = a(i + 1)
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 11 is outside the bounds 1:10 of dimension 1 of 'a'
  case (16)
    do i = 1, 2*n; a(i) = i; end do
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 11 is outside the bounds 1:10 of dimension 1 of 'a'
  case (17)
    do i = n, -n, -3; a(i) = i; end do
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript -2 is outside the bounds 1:10 of dimension 1 of 'a'
  case (18)
    do concurrent(i=0:n); a(i) = i; end do
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 0 is outside the bounds 1:10 of dimension 1 of 'a'
  case (19)
    print *, sum([(a(i), i=1, n + 1)])
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}subscript 11 is outside the bounds 1:10 of dimension 1 of 'a'
  case (20)
    word(2:n) = line
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}substring position 10 is outside the bounds 1:8 of 'word'
  case (21)
    word = line(n - 10:2)
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}substring position 0 is outside the bounds 1:3 of 'line'
  case (22)
    word = cells(1)%tag(:n)
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:[[@LINE-1]]: {{.*}}substring position 10 is outside the bounds 1:5 of 'cells%tag'
  case (23)
    call assumed_size(a, n - 10)
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:{{[0-9]+}}: {{.*}}subscript 0 is outside the bounds 1:* of dimension 1 of 'x'
  case (24)
    print *, element(a(:4), n)
    ! CHECK-NEXT: status 2 {{.*}}subscripts.f90:{{[0-9]+}}: {{.*}}subscript 10 is outside the bounds 1:4 of dimension 1 of 'x'
  end select
  ! Empty sections and substrings may have any bounds, and a section need not reach its limit.
  a(n + 5:n + 4) = 1
  a(1:n + 2:3) = 2
  a(0:n:-1) = 3
  word(n + 1:n) = line(0:-1)
  forall (i=1:n, i < n) a(i) = a(i + 1)
  do i = 1, n
    if (i > 1) a(i - 1) = a(i - 1) + 1
  end do
  call assumed_size(a, n)
  print *, 'fine', nint(sum(a))
  ! CHECK-NEXT: status 0 fine 22

contains

  subroutine assumed_size(x, k)
    real :: x(*)
    integer :: k
    x(k) = 7
  end subroutine assumed_size

  real function element(x, k)
    real, intent(in) :: x(:)
    integer, intent(in) :: k
    element = x(k)
  end function element
end program subscripts
