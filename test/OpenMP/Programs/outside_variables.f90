! A target region uses each kind of variable without a map clause.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module shapes
  implicit none
  integer, parameter :: primes(4) = [2, 3, 5, 7]
  type :: solver
    integer :: gain
    integer, allocatable :: u(:)
  contains
    procedure :: amplify
  end type
contains
  subroutine amplify(self)
    class(solver), intent(inout) :: self
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(self%u)
      self%u(i) = self%gain*self%u(i)
    end do
  end subroutine

  subroutine explicit(lo, hi, x)
    integer :: lo, hi, x(lo:hi, 2), i
    hi = hi - 1
    !$omp target teams distribute parallel do
    do i = lo, hi
      x(i, 2) = x(i, 1) + ubound(x, 1)
    end do
  end subroutine

  subroutine assumed_size(n, x)
    integer, value :: n
    integer :: x(*), i
    !$omp target data map(tofrom: x(1:n))
    !$omp target teams distribute parallel do
    do i = 1, n
      x(i) = primes(i)
    end do
    !$omp end target data
  end subroutine

  function squares(n) result(r)
    integer, intent(in) :: n
    integer :: r(n), i
    !$omp target teams distribute parallel do
    do i = 1, n
      r(i) = i*i
    end do
  end function
end module

program main
  use checks
  use shapes
  implicit none
  type(solver) :: s
  integer :: x(3, 2), v(4), first(2), second(2), shared(2), count, hi, i
  integer, allocatable :: scalar, never(:)
  integer, pointer :: nowhere(:) => null()
  character(:), allocatable :: text
  complex(8) :: z
  logical :: states(2)
  equivalence(first(2), second(1))
  common/pool/shared, count

  s = solver(3, [1, 2])
  call s%amplify()
  call same('polymorphic', s%u, [3, 6])
  x = 1; hi = 1
  call explicit(-1, hi, x)
  call same('bounds on entry', x(:, 2), [2, 2, 1])
  call assumed_size(4, v)
  call same('assumed size', v, primes)
  call same('result', squares(3), [1, 4, 9])

  first = 1; second = 2; shared = 3; count = 4; scalar = 5; text = 'abc'; z = (6, 7)
  !$omp target
  first(2) = 8
  v = [second(1), shared(1) + count, scalar + len(text), int(z%re*z%im)]
  shared(2) = 9
  count = 0
  scalar = 10
  text(2:2) = 'x'
  states = [allocated(never), associated(nowhere)]
  !$omp end target
  call same('values', v, [8, 7, 8, 42])
  call same('afterwards', [second(1), shared(2), count, scalar], [8, 9, 4, 10])
  call holds('string and states', text == 'axc' .and. .not. any(states))

  !$omp parallel do num_threads(2)
  do i = 1, 2
    !$omp target map(tofrom: x(:, i))
    x(:, i) = i
    !$omp end target
  end do
  call same('from host threads', x, spread([1, 2], 1, 3))
  call finish()
end program
