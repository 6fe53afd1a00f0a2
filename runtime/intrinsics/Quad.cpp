//===- Quad.cpp - The intrinsics of REAL(16) and COMPLEX(16) --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering calls these entry points, which Flang's runtime has only where C's
// long double has 128 bits. glibc does the mathematics.
//
//===----------------------------------------------------------------------===//

#include "../io/Items.h"
#include "../io/Statement.h"

#ifdef __x86_64__

using Quad = __float128;
using ComplexQuad = _Complex __float128;
using namespace spruce::io;

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

#define SPRUCE_FUNCTION(Name, Result, inC, parameters, arguments)              \
  Result inC##f128 parameters noexcept;                                        \
  Result _FortranA##Name##F128 parameters { return inC##f128 arguments; }
#define SPRUCE_UNARY(Name, inC) SPRUCE_FUNCTION(Name, Quad, inC, (Quad x), (x))
#define SPRUCE_BINARY(Name, inC)                                               \
  SPRUCE_FUNCTION(Name, Quad, inC, (Quad x, Quad y), (x, y))
/// For a function of both real and complex numbers.
#define SPRUCE_ANALYTIC(Name, inC)                                             \
  SPRUCE_UNARY(Name, inC)                                                      \
  SPRUCE_FUNCTION(C##Name, ComplexQuad, c##inC, (ComplexQuad z), (z))

SPRUCE_ANALYTIC(Acos, acos)
SPRUCE_ANALYTIC(Acosh, acosh)
SPRUCE_ANALYTIC(Asin, asin)
SPRUCE_ANALYTIC(Asinh, asinh)
SPRUCE_ANALYTIC(Atan, atan)
SPRUCE_ANALYTIC(Atanh, atanh)
SPRUCE_ANALYTIC(Cos, cos)
SPRUCE_ANALYTIC(Cosh, cosh)
SPRUCE_ANALYTIC(Exp, exp)
SPRUCE_ANALYTIC(Log, log)
SPRUCE_ANALYTIC(Sin, sin)
SPRUCE_ANALYTIC(Sinh, sinh)
SPRUCE_ANALYTIC(Sqrt, sqrt)
SPRUCE_ANALYTIC(Tan, tan)
SPRUCE_ANALYTIC(Tanh, tanh)
SPRUCE_UNARY(Ceil, ceil)
SPRUCE_UNARY(Erf, erf)
SPRUCE_UNARY(Erfc, erfc)
SPRUCE_UNARY(Floor, floor)
SPRUCE_UNARY(J0, j0)
SPRUCE_UNARY(J1, j1)
SPRUCE_UNARY(Lgamma, lgamma)
SPRUCE_UNARY(Log10, log10)
SPRUCE_UNARY(Nearbyint, nearbyint)
SPRUCE_UNARY(Round, round)
SPRUCE_UNARY(Tgamma, tgamma)
SPRUCE_UNARY(Trunc, trunc)
SPRUCE_UNARY(Y0, y0)
SPRUCE_UNARY(Y1, y1)
SPRUCE_BINARY(Atan2, atan2)
SPRUCE_BINARY(Hypot, hypot)
SPRUCE_BINARY(Pow, pow)
SPRUCE_BINARY(Remainder, remainder)
SPRUCE_FUNCTION(CAbs, Quad, cabs, (ComplexQuad z), (z))
SPRUCE_FUNCTION(CPow, ComplexQuad, cpow, (ComplexQuad z, ComplexQuad w), (z, w))
SPRUCE_FUNCTION(Fma, Quad, fma, (Quad x, Quad y, Quad z), (x, y, z))
SPRUCE_FUNCTION(Jn, Quad, jn, (int n, Quad x), (n, x))
SPRUCE_FUNCTION(Yn, Quad, yn, (int n, Quad x), (n, x))
SPRUCE_FUNCTION(Lround, long, lround, (Quad x), (x))
SPRUCE_FUNCTION(Llround, long long, llround, (Quad x), (x))

Quad fmodf128(Quad, Quad) noexcept;
Quad frexpf128(Quad, int *) noexcept;
Quad nextafterf128(Quad, Quad) noexcept;
Quad scalblnf128(Quad, long) noexcept;
void _FortranARandomNumber(const CFI_cdesc_t &, const char *, int);

// The model of F2023 16.4.

static constexpr int digits = 113, leastExponent = -16381;

/// A NaN for a NaN or an infinity.
Quad _FortranAFraction16(Quad x) {
  int exponent;
  return __builtin_isfinite(x) ? frexpf128(x, &exponent) : 0 * x;
}
int64_t _FortranAExponent16_8(Quad x) {
  int exponent;
  frexpf128(x, &exponent);
  return __builtin_isfinite(x) ? exponent : INT64_MAX;
}
int32_t _FortranAExponent16_4(Quad x) {
  return std::min<int64_t>(_FortranAExponent16_8(x), INT32_MAX);
}
Quad _FortranAScale16(Quad x, int64_t power) { return scalblnf128(x, power); }
Quad _FortranASetExponent16(Quad x, int64_t exponent) {
  return scalblnf128(_FortranAFraction16(x), exponent);
}
Quad _FortranARRSpacing16(Quad x) {
  return scalblnf128(__builtin_fabsf128(_FortranAFraction16(x)), digits);
}
Quad _FortranASpacing16(Quad x) {
  if (!__builtin_isfinite(x))
    return 0 * x;
  int tiny = leastExponent - 1;
  return scalblnf128(
      1, x == 0 ? tiny : std::max(_FortranAExponent16_4(x) - digits, tiny));
}
Quad _FortranANearest16(Quad x, bool isUpward) {
  return nextafterf128(x, isUpward ? __builtin_inf() : -__builtin_inf());
}

Quad _FortranAModReal16(Quad a, Quad p, const char *file, int line) {
  if (p == 0)
    die({file, line}, "MOD with P==0");
  return fmodf128(a, p);
}
Quad _FortranAModuloReal16(Quad a, Quad p, const char *file, int line) {
  if (p == 0)
    die({file, line}, "MODULO with P==0");
  Quad rest = fmodf128(a, p);
  if (rest == 0)
    return __builtin_copysignf128(0, p);
  return (rest < 0) == (p < 0) ? rest : rest + p;
}

Quad _FortranAErfcScaled16(Quad x) {
  // ERFC underflows near 106. From 100 its asymptotic series is exact in a few
  // terms (Abramowitz and Stegun, 7.1.23).
  if (x >= 100) {
    Quad sum = 1, term = 1;
    for (int k = 1; k < 16; ++k)
      sum += term *= (1 - 2 * k) / (2 * x) / x;
    return sum / x / sqrtf128(acosf128(-1));
  }
  Quad square = x * x, growth = expf128(square);
  if (__builtin_isfinite(growth))
    growth += growth * fmaf128(x, x, -square);
  return growth * erfcf128(x);
}

// NORM2.

static Quad getNorm(const Item &vector) {
  auto forEach = [&](auto visit) {
    vector.forEachRun([&](char *address, size_t count, ptrdiff_t stride) {
      for (; count > 0; --count, address += stride)
        visit(__builtin_fabsf128(*reinterpret_cast<Quad *>(address)));
      return true;
    });
  };
  Quad largest = 0, sum = 0;
  forEach([&](Quad x) { largest = x > largest ? x : largest; });
  // A power of two scales without rounding.
  int power = __builtin_isfinite(largest) ? _FortranAExponent16_4(largest) : 0;
  forEach([&](Quad x) {
    x = scalblnf128(x, -power);
    sum += x * x;
  });
  return scalblnf128(sqrtf128(sum), power);
}

Quad _FortranANorm2_16(const CFI_cdesc_t &x, const char *, int, int) {
  return getNorm(Item(x));
}

void _FortranANorm2DimReal16(CFI_cdesc_t &result, const CFI_cdesc_t &x, int dim,
                             const char *file, int line) {
  if (dim < 1 || dim > x.rank)
    die({file, line}, "NORM2: DIM is out of range");
  Item starts(x), vector(x);
  vector.rank = 1;
  vector.dim[0] = x.dim[dim - 1];
  std::copy(x.dim + dim, x.dim + x.rank, starts.dim + dim - 1);
  --starts.rank;

  CFI_index_t lower[CFI_MAX_RANK], upper[CFI_MAX_RANK];
  for (int d = 0; d < starts.rank; ++d) {
    lower[d] = 1;
    upper[d] = starts.dim[d].extent;
  }
  CFI_establish(&result, nullptr, CFI_attribute_allocatable, CFI_type_float128,
                sizeof(Quad), starts.rank, nullptr);
  if (CFI_allocate(&result, lower, upper, sizeof(Quad)) != CFI_SUCCESS)
    die({file, line}, "NORM2: cannot allocate the result");
  for (size_t at = 0; at < starts.getCount(); ++at) {
    vector.address = starts.getElement(at);
    static_cast<Quad *>(result.base_addr)[at] = getNorm(vector);
  }
}

/// Each number joins two of REAL(8), so RANDOM_SEED governs this kind too.
void _FortranARandomNumber16(const CFI_cdesc_t &harvest, const char *file,
                             int line) {
  double halves[2];
  CFI_index_t count = std::size(halves);
  Box<1> storage;
  auto &drawn = reinterpret_cast<CFI_cdesc_t &>(storage);
  CFI_establish(&drawn, halves, CFI_attribute_other, CFI_type_double,
                sizeof(double), 1, &count);
  Item item(harvest);
  for (size_t at = 0; at < item.getCount(); ++at) {
    _FortranARandomNumber(drawn, file, line);
    *reinterpret_cast<Quad *>(item.getElement(at)) =
        halves[0] + Quad(halves[1]) * 0x1p-53;
  }
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

#endif

/// REAL_KINDS of ISO_FORTRAN_ENV, as the seam has it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const int32_t
    _QMiso_fortran_env_implEC__spruce_real_kinds[] = {4, 8, 10, 16};
// NOLINTEND(readability-identifier-naming)
