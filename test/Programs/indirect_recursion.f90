! Temporaries leave the frames of a recursion small, however the procedure comes to call itself.
!
! RUN: split-file %s src
! RUN: spruce -O0 -I %inputs src/far.f90 src/main.f90 && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -I %inputs src/far.f90 src/main.f90 && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}

!--- far.f90
recursive real(8) function far(values, depth)
  real(8), intent(in) :: values(3)
  integer, intent(in) :: depth
  real(8), external :: near
  far = near(values, 3, depth)
end function

!--- main.f90
include 'checks.inc'

recursive real(8) function near(values, n, depth)
  integer, intent(in) :: n, depth
  real(8), intent(in) :: values(n)
  real(8), external :: far
  near = values(1)
  if (depth > 0) near = far(values + 1, depth - 1) + values(3)
end function

module walks
  implicit none
  type walker
  contains
    procedure :: bound
  end type
  procedure(pointed), pointer :: next => pointed
contains
  real(8) function bound(self, values, depth) result(total)
    class(walker), intent(in) :: self
    real(8), intent(in) :: values(:)
    integer, intent(in) :: depth
    total = values(1)
    if (depth > 0) total = self%bound(values + 1, depth - 1) + values(3)
  end function

  real(8) function pointed(values, depth) result(total)
    real(8), intent(in) :: values(:)
    integer, intent(in) :: depth
    total = values(1)
    if (depth > 0) total = next(values + 1, depth - 1) + values(3)
  end function

  real(8) function apply(f, values, depth)
    procedure(pointed) :: f
    real(8), intent(in) :: values(:)
    integer, intent(in) :: depth
    apply = f(values + 1, depth - 1)
  end function

  recursive real(8) function passed(values, depth) result(total)
    real(8), intent(in) :: values(:)
    integer, intent(in) :: depth
    total = values(1)
    if (depth > 0) total = apply(passed, values, depth) + values(3)
  end function

  ! The rows' sums and extrema need scratch space, here and in what LLVM may inline.
  recursive subroutine rows(a, sums, depth)
    real(8), intent(in) :: a(:, :)
    real(8), intent(inout) :: sums(:)
    integer, intent(in) :: depth
    if (depth == 0) return
    call rows_again(a, sums, depth - 1)
    sums = sums + sum(a, dim=2) - maxval(a, dim=2)
  end subroutine

  recursive subroutine rows_again(a, sums, depth)
    real(8), intent(in) :: a(:, :)
    real(8), intent(inout) :: sums(:)
    integer, intent(in) :: depth
    call rows(a, sums, depth)
    call add_least(a, sums)
  end subroutine

  subroutine add_least(a, sums)
    real(8), intent(in) :: a(:, :)
    real(8), intent(inout) :: sums(:)
    sums = sums + minval(a, dim=2)
  end subroutine
end module

program main
  use checks
  use walks
  implicit none
  real(8), external :: near
  type(walker) :: w
  real(8) :: start(3), a(3, 4), sums(3), wanted
  integer :: depth
  start = 0
  depth = 5000 + command_argument_count()
  wanted = depth*(depth + 1)/2
  call holds('binding', w%bound(start, depth) == wanted)
  call holds('procedure pointer', pointed(start, depth) == wanted)
  call holds('dummy procedure', passed(start, depth) == wanted)
  call holds('another file', near(start, 3, depth) == wanted)
  a = 1
  sums = 0
  call rows(a, sums, depth/2)
  call holds('reductions', all(sums == 2*depth))
  call finish()
end program
