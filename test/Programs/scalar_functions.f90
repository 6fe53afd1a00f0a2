! Complex division, ABS, HYPOT, EXP, MOD and MODULO are inline. They keep the range and the special
! values of the library's functions, which are called here by their C names.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program scalar_functions
  use checks
  implicit none
  interface
    pure real(8) function fmod(a, p) bind(c)
      real(8), value :: a, p
    end function fmod
    pure real(10) function hypotl(x, y) bind(c)
      real(10), value :: x, y
    end function hypotl
    pure complex(10) function cexpl(z) bind(c)
      complex(10), value :: z
    end function cexpl
  end interface
  integer, parameter :: n = 4000
  real(8), volatile :: zero = 0
  real(8) :: x(n), y(n), infinity, nan
  infinity = 1/zero
  nan = zero/zero
  call fill(x, 1)
  call fill(y, 2)
  call divisions()
  call magnitudes()
  call exponentials()
  call remainders()
  call finish()
contains
  ! Numbers of both signs. Neighbours in x and y are of like size, but for every third.
  subroutine fill(values, seed)
    real(8), intent(out) :: values(:)
    integer, intent(in) :: seed
    integer :: i, power
    do i = 1, size(values)
      power = mod(7*i, 1980) - 990
      if (mod(i, 3) == 0) power = mod(seed*13*i, 1980) - 990
      values(i) = scale(sin(real(seed*i, 8)), power + mod(seed*i, 5))
    end do
  end subroutine fill

  subroutine divisions()
    complex(8) :: z(n), quotient(n)
    complex(4) :: small(2)
    z = cmplx(x, y, 8)
    quotient = (z*(3, -4))/z
    call holds('a quotient of any size', all(abs(quotient - (3, -4)) < 1d-14))
    small = cmplx([1e30, 1e-30] + zero, [2e30, 2e-30], 4)
    call holds('a single quotient', all(abs(conjg(small)/small - (-0.6, -0.8)) < 1e-6))
    call holds('an imaginary divisor', cmplx(6 + zero, 4, 8)/cmplx(0, 2 + zero, 8) == (2, -3))
  end subroutine divisions

  subroutine magnitudes()
    real(8) :: got(n), want(n)
    real(4) :: single(n)
    integer :: i
    got = abs(cmplx(x, y, 8))
    want = [(real(hypotl(real(x(i), 10), real(y(i), 10)), 8), i = 1, n)]
    call holds('ABS is within an ulp', all(abs(got - want) <= spacing(want)))
    call holds('and nearly always rounded right', count(got /= want) < n/200)
    call holds('HYPOT is the same', all(hypot(x, y) == got))
    call holds('the largest', abs(cmplx(huge(x)/2 + zero, huge(x)/2, 8)) < huge(x))
    call holds('subnormals', abs(cmplx(scale(3d0, -1070) + zero, scale(4d0, -1070), 8)) == scale(5d0, -1070))
    call holds('zero', abs(cmplx(zero, -zero, 8)) == 0)
    call holds('infinity beats a NaN', all(hypot([nan, -infinity], [infinity, nan]) == infinity))
    got(:3) = hypot([nan, 1d0, zero], [1d0, nan, nan])
    call holds('a NaN stays', all(got(:3) /= got(:3)))
    single = abs(cmplx(3e30 + zero, 4e30, 4))
    call holds('a large single', all(abs(single - 5e30) <= spacing(5e30)))
  end subroutine magnitudes

  subroutine exponentials()
    complex(8) :: z(n), got(n), special
    integer :: i
    z = [(cmplx(mod(i, 41) - 20 + zero, 0.01d0*i, 8), i = 1, n)]
    got = exp(z)
    z = [(cmplx(cexpl(cmplx(z(i), kind=10)), kind=8), i = 1, n)]
    call holds('EXP', all(abs(got - z) < 1d-14*abs(z)))
    special = exp(cmplx(710 + zero, 0.8d0, 8))
    call holds('a finite part of a size that overflows', &
               abs(special%re/exp(700d0) - exp(10d0)*cos(0.8d0)) < 1d-9)
    special = exp(cmplx(infinity, zero, 8))
    call holds('EXP of a real infinity', special%re == infinity .and. special%im == 0)
    call holds('EXP of minus infinity', exp(cmplx(-infinity, nan, 8)) == 0)
  end subroutine exponentials

  subroutine remainders()
    real(8) :: a(n), p(n), want(n)
    integer :: i
    ! Quotients that round up to a whole number are the hard ones.
    p = [(sign(0.1d0*(1 + mod(i, 37)), x(i)) + zero, i = 1, n)]
    a = [(sign(p(i)*(mod(i, 1000)*10d0**mod(i, 17)), y(i)), i = 1, n)]
    want = [(fmod(a(i), p(i)), i = 1, n)]
    call holds('MOD', all(mod(a, p) == want))
    where (want /= 0 .and. ((a < 0) .neqv. (p < 0))) want = want + p
    call holds('MODULO', all(modulo(a, p) == want))
    want = [(fmod(real(real(a(i)), 8), real(real(p(i)), 8)), i = 1, n)]
    call holds('MOD of singles', all(mod(real(a), real(p)) == want))
    call holds('the sign of a zero', sign(1d0, mod(-4 + zero, 2d0)) < 0)
  end subroutine remainders
end program scalar_functions
