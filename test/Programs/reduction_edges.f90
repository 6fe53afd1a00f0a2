! Reductions over ties, signed zeros, infinities, NaNs, false masks and empty arrays.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program reduction_edges
  use checks
  use, intrinsic :: ieee_arithmetic
  implicit none
  real :: x(5), y(40), nan, inf, minus_zero
  integer :: a(-2:2), b(2, 3), zero
  logical :: yes, no

  zero = command_argument_count()
  yes = zero == 0
  no = .not. yes
  nan = ieee_value(nan, ieee_quiet_nan)
  inf = ieee_value(inf, ieee_positive_inf)
  minus_zero = ieee_copy_sign(0.0, -1.0)

  a = [3, 9, 1, 9, 1] + zero
  call same('first of equals, counted from one', [maxloc(a), minloc(a)], [2, 3])
  call same('back', [maxloc(a, back=yes), minloc(a, 1, back=.true.)], [4, 5])
  call same('reversed section', maxloc(a(2:-2:-1)), [2])
  call same('scalar masks', [minloc(a, mask=yes), minloc(a, mask=no)], [3, 0])
  call same('false mask', [maxloc(a, a > 9), sum(a, a > 9), product(a, a > 9)], [0, 0, 1])
  call same('empty', [maxloc(a(1:zero)), minval(a(1:zero)), count(a(1:zero) > 0)], [0, huge(0), 0])
  call holds('empty all and any', all(a(1:zero) > 99) .and. .not. any(a(1:zero) > 0))
  a = huge(0)
  call same('all elements at the limit', [minloc(a), maxloc(-a), minloc(a, [no, no, yes, yes, no])], [1, 1, 3])
  b = reshape([1, 7, 7, 2, 7, 0], [2, 3]) + zero
  call same('ties in array element order', maxloc(b), [2, 1])
  call same('ties after transpose', maxloc(transpose(b)), [2, 1])
  call same('along a dimension with a mask', maxloc(b, 1, b < 7 .and. b > 0), [1, 2, 0])
  call same('sum over an empty dimension', sum(b(:, 1:zero), dim=2), [0, 0])
  call same('findloc', [findloc(b, 7, back=.true.), findloc(b, 5)], [1, 3, 0, 0])

  x = [-1.0, minus_zero, 0.0, minus_zero, -2.0]
  call same('zeros of both signs are equal', [maxloc(x), maxloc(x, back=.true.), findloc(x, 0.0)], [2, 4, 2])
  y = minus_zero
  call holds('broadcast keeps the sign of zero', ieee_is_negative(y(1)) .and. ieee_is_negative(y(40)))
  x = -inf
  call same('all minus infinity', maxloc(x), [1])
  call holds('maxval of minus infinity', maxval(x) == -inf)
  call holds('maxval of nothing', maxval(x(1:zero)) <= -huge(x))

  ! The standard leaves NaN operands to the processor; by common practice a number wins over a NaN.
  x = [nan, 2.0, nan, 5.0, nan]
  call holds('maxval and minval skip NaNs', maxval(x) == 5 .and. minval(x) == 2)
  call same('maxloc and minloc skip NaNs', [maxloc(x), minloc(x, 1)], [4, 2])
  y = nan
  call holds('maxval of only NaNs', ieee_is_nan(maxval(y)))
  call same('maxloc of only NaNs', maxloc(y), [1])
  y(33) = -3
  call holds('one number among NaNs', maxval(y) == -3 .and. maxloc(y, 1) == 33)
  where (x > 3)
    x = 1
  elsewhere
    x = 0
  end where
  call same('NaN falls to elsewhere', nint(x), [0, 0, 0, 1, 0])

  ! The standard recommends that NORM2 avoid undue overflow.
  x = [3.0e30, 0.0, 4.0e30, 0.0, 0.0]*(1 + zero)
  call holds('norm2 of large values', abs(norm2(x)/5.0e30 - 1) < 1.0e-5)
  call finish()
end program reduction_edges
