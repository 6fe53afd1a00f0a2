! Where the IEEE modules are used, a program raises the flags of its source and no others, and
! rounds as it has asked to.
!
! RUN: spruce -O0 -fopenmp -I %inputs %s && ./a.out
! RUN: spruce -O1 -fopenmp -I %inputs %s && ./a.out
! RUN: spruce -O3 -march=native -fopenmp -I %inputs %s && ./a.out
include 'checks.inc'

! The flags are overflow, division by zero, invalid and underflow.
#define EXPECT(label, wanted) \
  call ieee_get_flag(watched, raised); call expect(label, wanted); call ieee_set_flag(watched, .false.)

! This module knows nothing of IEEE, but is called from a scope that does.
module plain
  implicit none
  type :: divider
  contains
    procedure, nopass :: invert
  end type divider
contains
  subroutine invert(x, d)
    real(8) :: x(:), d(:)
    where (d /= 0) x = 1/d
  end subroutine invert

  elemental real(8) function quotient(a, b)
    real(8), intent(in) :: a, b
    quotient = a/b
  end function quotient

  elemental real(8) function guarded_log(a)
    real(8), intent(in) :: a
    guarded_log = 0
    if (a > 0) guarded_log = log(a)
  end function guarded_log
end module plain

module passes_on
  use ieee_arithmetic
end module passes_on

program ieee_flags
  use checks
  use plain
  use passes_on
  implicit none
  real(8), allocatable :: d(:), x(:), y(:), grid(:, :)
  real, allocatable :: single(:)
  complex(8), allocatable :: z(:)
  integer, allocatable :: whole(:)
  class(divider), allocatable :: object
  real(8), volatile :: sink
  real(8) :: zero, one, nan, total, low, high
  logical :: raised(4)
  type(ieee_flag_type), parameter :: watched(4) = [ieee_usual, ieee_underflow]
  integer :: n, i

  n = 203 + command_argument_count()
  zero = command_argument_count()
  one = zero + 1
  nan = ieee_value(nan, ieee_quiet_nan)
  d = [(mod(i, 3) - one, i=1, n)]
  allocate (x(n), y(n), source=zero)
  allocate (single(n), z(n), whole(n), object)
  call ieee_set_flag(ieee_all, .false.)

  ! Masked elements raise nothing.
  where (d > 0)
    x = sqrt(d)
  elsewhere (d < 0)
    x = 1/d
  end where
  EXPECT('where', 'F F F F')
  where (d > 0) x = acosh(d) + d**(-n) + guarded_log(d) + quotient(one, d)
  EXPECT('functions in where', 'F F F F')
  forall (i=1:n, d(i) /= 0) x(i) = 1/d(i)
  EXPECT('forall', 'F F F F')
  forall (i=1:n, zero /= 0) x(i) = 1/zero
  EXPECT('invariant in forall', 'F F F F')
  do concurrent(i=1:n, d(i) > 0)
    x(i) = log(d(i))
  end do
  EXPECT('do concurrent', 'F F F F')
  do i = 1, n
    if (zero /= 0) x(i) = x(i) + 1/zero
    if (d(i) > 0) y(i) = sqrt(d(i))
  end do
  EXPECT('if', 'F F F F')
  x = guarded_log(d)
  EXPECT('elemental function', 'F F F F')
  call object%invert(x, d)
  EXPECT('binding', 'F F F F')
  x = merge(1/d, merge(sqrt(-d - 1), zero, d < 0), d > 0)
  sink = merge(quotient(one, zero), log(one), zero /= 0)
  EXPECT('merge', 'F F F F')
  sink = sum(1/d, mask=d /= 0) + maxval(log(d), mask=d > 0) + minloc(1/d, 1, d /= 0)
  EXPECT('masked reductions', 'F F F F')
  z = 1
  where (d /= 0) z = z/cmplx(0, d, 8)
  EXPECT('complex division', 'F F F F')
  y = 1d30*d + 5
  where (abs(y) < 1d9) whole = int(y) + nint(y) + floor(y)
  y = 1d300*d
  where (abs(y) < 1d30) single = real(y)
  EXPECT('conversions', 'F F F F')
  y = merge(nan, d, d == 0)
  total = 0
  do i = 1, n
    if (.not. ieee_is_nan(y(i))) total = max(total, y(i))
  end do
  sink = total + count(y == 1) + count(ieee_quiet_lt(y, one))
  EXPECT('quiet comparisons', 'F F F F')
  !$omp parallel if (.false.)
  where (d /= 0) x = 1/d
  !$omp end parallel
  EXPECT('parallel region', 'F F F F')

  ! An intrinsic with a result in range raises nothing on its way there.
  single = 1e10*abs(d)
  single = asinh(single)
  EXPECT('asinh', 'F F F F')
  single = 1e20
  sink = norm2(single) + norm2(single(:3))
  EXPECT('norm2 of large numbers', 'F F F F')
  grid = reshape([(3*one, i=1, 20*n)], [n, 20])
  x = norm2(grid, 2)
  sink = norm2(grid*1d-200) + sum(x)
  EXPECT('norm2 of small numbers', 'F F F F')
  grid(n, :) = 1d300
  grid = matmul(grid(:n - 1, :), transpose(grid(:17, :)))
  EXPECT('matmul', 'F F F F')
  single = 2
  single(:n - 1) = 1/single(:n - 1)
  EXPECT('vector loop', 'F F F F')

  ! What the source does raise is there when it looks, used or not.
  total = one/zero
  EXPECT('unused quotient', 'F T F F')
  y = 1d300*d
  x = y*y
  EXPECT('array statement', 'T F F F')
  x = 1
  y = log(d - 1)
  EXPECT('unused function', 'F T T F')
  if (nan < one) sink = 0
  EXPECT('ordered comparison', 'F F T F')
  i = int(1d30*one)
  EXPECT('conversion', 'F F T F')

  call ieee_set_rounding_mode(ieee_down)
  low = one/size(d)
  x = quotient(one, d + 10)
  total = -((-one)/3)
  call ieee_set_rounding_mode(ieee_up)
  high = one/size(d)
  y = quotient(one, d + 10)
  call holds('negated operand', total == one/3)
  call ieee_set_rounding_mode(ieee_nearest)
  call holds('rounded scalars', low < high)
  call holds('rounded arrays', all(x < y))
  block
    use ieee_arithmetic, only: set => ieee_set_rounding_mode
    integer(8) :: wide
    real :: rounded(2)
    wide = 2_8**40 + n
    do i = 1, 2
      call set(merge(ieee_down, ieee_up, i == 1))
      rounded(i) = wide
    end do
    call set(ieee_nearest)
    call holds('rounded integer', rounded(1) < rounded(2))
  end block

  ! Neither setting a flag nor returning with one set is an exception that halts.
  call ieee_set_halting_mode(ieee_overflow, .true.)
  call ieee_set_flag(ieee_overflow, .true.)
  call holds('flags start quiet', .not. overflowed())
  call ieee_set_halting_mode(ieee_overflow, .false.)
  call ieee_get_flag(ieee_overflow, raised(1))
  call holds('flags are given back', raised(1))
  call finish()

contains

  logical function overflowed()
    call ieee_get_flag(ieee_overflow, overflowed)
  end function overflowed

  ! Compares the flags that were read with those in `wanted`.
  subroutine expect(label, wanted)
    character(*), intent(in) :: label, wanted
    character(7) :: got
    write (got, '(4(l1, :, 1x))') raised
    call holds(label//': '//got, got == wanted)
  end subroutine expect
end program ieee_flags
