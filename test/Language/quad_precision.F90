! REAL(16) has every intrinsic, in constants too, and REAL(10) the mathematical ones.
! REQUIRES: x86_64
! RUN: spruce -DK=16 %s && ./a.out | FileCheck %s
! RUN: spruce -DK=16 -O3 %s && ./a.out | FileCheck %s
! RUN: spruce -DK=10 -O2 %s && ./a.out
! CHECK: 3.141592653589793238462643383279503
! CHECK: 2.71828182845904523536028747135266E+00
program quad_precision
  use iso_fortran_env, only: real128, real_kinds
  use ieee_arithmetic
  implicit none
  real(K), parameter :: one = 1, pi = acos(-one), e = exp(one)
  real(K), parameter :: folded(*) = [sin(one), cosh(one), atan2(one, 2*one), gamma(one/2), erf(one), &
                                     log10(pi), pi**e, bessel_j1(one), bessel_yn(2, one), log_gamma(pi), sind(30*one)]
  complex(K), parameter :: root = sqrt(cmplx(-4, 0, K)), turn = exp(cmplx(0, pi, K))
  real(K), volatile :: x = 1
  real(K) :: a(2, 2), v(4), back
  complex(K) :: z
  character(60) :: text
  integer :: unit, i

  if (real128 /= 16 .or. selected_real_kind(30) /= 16 .or. maxval(real_kinds) /= 16) error stop 1
  if (kind(1q0) /= 16 .or. ieee_selected_real_kind(33) /= 16) error stop 2
  call near([sin(x), cosh(x), atan2(x, 2*x), gamma(x/2), erf(x), log10(pi*x), (pi*x)**e, bessel_j1(x), &
             bessel_yn(2, x), log_gamma(pi*x), sind(30*x)], folded, 3)
  call near([sqrt(2*x)**2, asinh(sinh(x)), tanh(atanh(x/2)), hypot(3*x, 4*x), erfc_scaled(x)], &
            [2*one, one, one/2, 5*one, e*erfc(one)], 4)
  call near([mod(7*x, 4*x), modulo(-7*x, 4*x), aint(2.5*x), anint(2.5*x), fraction(6*x), scale(x, 3), &
             set_exponent(x, 4), rrspacing(x)*spacing(x), nearest(x, x) - x + 1, dim(3*x, x), (2*x)**(-2_8)], &
            [real(K) :: 3, 1, 2, 3, 0.75, 8, 8, 1, 1, 2, 0.25], 5)
  if (nint(2.5*x) /= 3 .or. floor(-x/2) /= -1 .or. ceiling(x/2, 8) /= 1 .or. exponent(6*x) /= 3) error stop 6

  z = cmplx(3*x, 4*x, K)
  i = 2 + command_argument_count()
  call near([abs(z), abs(exp(log(z))), abs(sqrt(z))**2, abs(z**i), abs(z**int(i, 8)), abs(z/conjg(z)), &
             abs(z**cmplx(2*x, 0, K)), abs(sin(z/9)**2 + cos(z/9)**2), aimag(root), real(turn)], &
            [real(K) :: 5, 5, 5, 25, 25, 1, 25, 1, 2, -1], 7)

  v = [4, 1, 3, 2]*x
  a = reshape(v, [2, 2])
  call near([sum(v), product(v), maxval(v), minval(a, 1), norm2(v)**2, dot_product(v, v), matmul(a, v(:2)), sum(a, 2)], &
            [real(K) :: 10, 24, 4, 1, 2, 30, 30, 19, 6, 7, 3], 8)
  if (maxloc(v, 1) /= 1 .or. any(minloc(a) /= [2, 1]) .or. findloc(v, 3*x, 1) /= 3) error stop 9
  call random_number(v)
  if (any(v < 0 .or. v >= 1)) error stop 10
  if (.not. ieee_is_nan(ieee_value(x, ieee_quiet_nan)) .or. .not. ieee_is_finite(x)) error stop 11
  if (ieee_copy_sign(x, -1.0) /= -1 .or. ieee_next_after(x, 2*x) /= 1 + epsilon(x)) error stop 12
  if (kind(ieee_rem(5.0, 2*x)) /= K .or. ieee_class(-x) /= ieee_negative_normal) error stop 13

  write (text, *) pi*x
  read (text, *) back
  if (back /= pi) error stop 14
  open (newunit=unit, status='scratch', form='unformatted')
  write (unit) z, e
  rewind (unit)
  read (unit) z, back
  if (back /= e .or. z /= (3, 4)) error stop 15
  print '(f36.33/es39.32)', pi*x, exp(x)
contains
  subroutine near(got, wanted, code)
    real(K), intent(in) :: got(:), wanted(:)
    integer, intent(in) :: code
    if (all(abs(got - wanted) <= 16*epsilon(got)*abs(wanted))) return
    print *, got - wanted
    error stop code
  end subroutine
end program
