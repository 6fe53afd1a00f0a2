//===- FormatReals.cpp - F, E, D, G and list-directed editing for output --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang's library gives a number's exact decimal digits, which are rounded and
// laid out here.
//
//===----------------------------------------------------------------------===//

#include "Numbers.h"
#include "Unit.h"

using namespace spruce::io;
namespace decimal = Fortran::decimal;

namespace {
/// The value 0.DIGITS * 10**exponent. The digits end in no zero, so zero has
/// none.
struct Decimal {
  char *digits;
  int64_t count, exponent;
  bool isNegative;

  char getDigit(int64_t place) const {
    return place >= 0 && place < count ? digits[place] : '0';
  }
  /// Keeps this many digits, which may be none or fewer.
  void round(int64_t kept, Round mode);
};

class RealFormatter {
public:
  RealFormatter(Buffer<char> &field, const Scalar &value, const Modes &modes);

  bool format(const Edit &edit);
  void formatShortest();

private:
  bool formatSpecial(int width);
  void convert(bool shortest);
  void putSign();
  void putDigits(int64_t first, int64_t last);
  void putMantissa(int64_t point, int64_t fractionDigits);
  bool putExponent(char letter, int64_t exponent, int digits, int width);
  void finish(int width, bool fits = true);
  void formatFixed(int width, int digits, int scale);
  bool formatExponential(const Edit &edit, int scale);
  bool formatGeneral(const Edit &edit);
  void formatHexadecimal(const Edit &edit);

  Buffer<char> &field;
  const Scalar &value;
  const Modes &modes;
  size_t start;
  /// Where a zero may go before the point, if there is room.
  std::optional<size_t> optionalZero;
  bool isNaN, isInfinite;
  int precision;
  Decimal number;
  char storage
      [decimal::BinaryFloatingPointNumber<113>::maxDecimalConversionDigits +
       EXTRA_DECIMAL_CONVERSION_SPACE];
};
} // namespace

/// `half` is the sign of the dropped part, which is not zero, less a half.
static bool roundsAway(Round mode, bool isNegative, bool isOdd, int half) {
  switch (mode) {
  case Round::Up:
    return !isNegative;
  case Round::Down:
    return isNegative;
  case Round::Zero:
    return false;
  case Round::Compatible:
    return half >= 0;
  default:
    return half > 0 || (half == 0 && isOdd);
  }
}

void Decimal::round(int64_t kept, Round mode) {
  if (kept >= count || count == 0)
    return;
  int half = getDigit(kept) == '5' ? count > kept + 1 : getDigit(kept) - '5';
  bool away = roundsAway(mode, isNegative, getDigit(kept - 1) & 1, half);
  count = std::max<int64_t>(kept, 0);
  while (count > 0 && digits[count - 1] == (away ? '9' : '0'))
    --count;
  if (away && count > 0) {
    ++digits[count - 1];
  } else if (away) {
    digits[count++] = '1';
    exponent += 1 - std::min<int64_t>(kept, 0);
  }
}

template <typename Real>
static Real loadReal(Real, const Scalar &value) {
  typename Real::RawType raw = 0;
  std::memcpy(&raw, value.address, Real::bits / 8);
  return Real(raw);
}

RealFormatter::RealFormatter(Buffer<char> &field, const Scalar &value,
                             const Modes &modes)
    : field(field), value(value), modes(modes), start(field.size()) {
  visitRealKind(value.type.kind, [&](auto kind) {
    auto real = loadReal(kind, value);
    isNaN = real.IsNaN();
    isInfinite = real.IsInfinite();
    number = {storage, 0, 0, real.IsNegative()};
    precision = real.decimalPrecision;
  });
}

void RealFormatter::convert(bool shortest) {
  visitRealKind(value.type.kind, [&](auto kind) {
    auto real = loadReal(kind, value);
    if (real.IsZero())
      return;
    auto result = decimal::ConvertToDecimal(
        storage, sizeof storage,
        decimal::DecimalConversionFlags(shortest ? decimal::Minimize : 0),
        real.maxDecimalConversionDigits, decimal::RoundNearest, real);
    number.digits = storage + (result.str - storage) + number.isNegative;
    number.count = result.length - number.isNegative;
    number.exponent = result.decimalExponent;
    while (number.digits[number.count - 1] == '0')
      --number.count;
  });
}

void RealFormatter::putSign() {
  if (number.isNegative || modes.sign == Sign::Plus)
    field.push(number.isNegative ? '-' : '+');
}

bool RealFormatter::formatSpecial(int width) {
  if (isNaN) {
    field.append("NaN");
  } else if (isInfinite) {
    putSign();
    field.append(width >= int(field.size() - start) + 8 ? "Infinity" : "Inf");
  } else {
    return false;
  }
  justify(field, start, width);
  return true;
}

void RealFormatter::putDigits(int64_t first, int64_t last) {
  for (; first < last; ++first)
    field.push(number.getDigit(first));
}

/// `point` of the digits go before the point.
void RealFormatter::putMantissa(int64_t point, int64_t fractionDigits) {
  if (number.count == 0 && number.isNegative)
    number.isNegative = getSettings().signsZero;
  putSign();
  if (point > 0)
    putDigits(0, point);
  else if (fractionDigits == 0)
    field.push('0');
  else
    optionalZero = field.size();
  field.push(modes.getPoint());
  putDigits(point, point + fractionDigits);
}

/// Returns whether the exponent fits in its digits.
bool RealFormatter::putExponent(char letter, int64_t exponent, int digits,
                                int width) {
  uint64_t magnitude = std::abs(exponent);
  if (digits >= 0 || magnitude < 100 || width <= 0)
    field.push(letter);
  field.push(exponent < 0 ? '-' : '+');
  size_t first = field.size();
  formatInteger(field,
                {getNumericType(Category::Unsigned, 8),
                 reinterpret_cast<char *>(&magnitude)},
                0, digits < 0 ? 2 : std::max(digits, 1), Modes());
  return digits <= 0 || field.size() - first == size_t(digits);
}

void RealFormatter::finish(int width, bool fits) {
  int64_t length = field.size() - start;
  if (optionalZero && length < width) {
    field.push('0');
    std::rotate(&field[*optionalZero], &field.back(), &field.back() + 1);
  }
  justify(field, start, width);
  if (!fits)
    std::fill(&field[start], &field.back() + 1, '*');
}

/// Without `digits`, all that the number has are written.
void RealFormatter::formatFixed(int width, int digits, int scale) {
  number.exponent += scale;
  if (digits >= 0)
    number.round(number.exponent + digits, modes.round);
  if (number.count == 0)
    number.exponent = 0;
  putMantissa(number.exponent,
              digits >= 0
                  ? digits
                  : std::max<int64_t>(number.count - number.exponent, 0));
  finish(width);
}

bool RealFormatter::formatExponential(const Edit &edit, int scale) {
  int64_t point = edit.code == Edit::ES ? 1 : scale, fraction = edit.digits;
  auto getEngineeringPoint = [&] {
    return number.count ? ((number.exponent - 1) % 3 + 3) % 3 + 1 : 1;
  };
  if (edit.code == Edit::EN) {
    point = getEngineeringPoint();
  } else if (edit.code != Edit::ES && fraction >= 0) {
    if (scale <= -fraction || scale >= fraction + 2)
      return false;
    fraction -= std::max(scale - 1, 0);
  }
  if (fraction >= 0)
    number.round(point + fraction, modes.round);
  if (edit.code == Edit::EN)
    point = getEngineeringPoint();
  if (fraction < 0)
    fraction = std::max<int64_t>(number.count - point, point <= 0);
  if (number.count == 0)
    number.exponent = point;
  putMantissa(point, fraction);
  finish(edit.width,
         putExponent(edit.code == Edit::D ? 'D' : 'E', number.exponent - point,
                     edit.exponentDigits, edit.width));
  return true;
}

bool RealFormatter::formatGeneral(const Edit &edit) {
  int digits = edit.digits < 0 ? precision : edit.digits;
  Edit exponential = edit;
  if (edit.width <= 0 && edit.exponentDigits < 0)
    exponential.exponentDigits = 0;
  if (digits == 0)
    return formatExponential(exponential, modes.scale);
  // The form depends on the rounded value, but each form does its own rounding.
  Buffer<char> copy;
  copy.append(number.digits, std::min<int64_t>(number.count, digits + 2ll));
  if (number.count > int64_t(copy.size()))
    copy.back() = '1';
  Decimal rounded{copy.data(), int64_t(copy.size()), number.exponent,
                  number.isNegative};
  rounded.round(digits, modes.round);
  int64_t point = rounded.count ? rounded.exponent : 1;
  if (point < 0 || point > digits)
    return formatExponential(exponential, modes.scale);
  int blanks = edit.width <= 0 ? 0
               : edit.exponentDigits > 0
                   ? std::min(edit.exponentDigits, edit.width) + 2
                   : 4;
  if (edit.width > 0 && edit.width <= blanks)
    return field.repeat('*', edit.width), true;
  formatFixed(edit.width - blanks, edit.digits < 0 ? -1 : digits - point, 0);
  field.repeat(field.back() == '*' ? '*' : ' ', blanks);
  return true;
}

void RealFormatter::formatHexadecimal(const Edit &edit) {
  // The leading one goes to this bit, which leaves whole digits below it.
  constexpr int top = 112;
  UInt128 bits = 0;
  int exponent = 0;
  visitRealKind(value.type.kind, [&](auto kind) {
    auto real = loadReal(kind, value);
    bits = UInt128(real.Fraction()) << (top + 1 - real.binaryPrecision);
    exponent = bits ? real.UnbiasedExponent() : 0;
  });
  for (; bits && !(bits >> top); bits <<= 1)
    --exponent;
  int digits = edit.digits;
  if (digits <= 0) {
    for (digits = 0; bits << (128 - top) << 4 * digits; ++digits)
      ;
  } else if (digits < top / 4) {
    UInt128 unit = UInt128(1) << (top - 4 * digits), rest = bits % unit;
    bits -= rest;
    if (rest && roundsAway(modes.round, number.isNegative, bits & unit,
                           (rest > unit / 2) - (rest < unit / 2)))
      bits += unit;
  }
  putSign();
  field.append("0X");
  for (int place = 0; place <= digits; ++place) {
    field.push(place > top / 4
                   ? '0'
                   : "0123456789ABCDEF"[bits >> (top - 4 * place) & 15]);
    if (place == 0)
      field.push(modes.getPoint());
  }
  finish(edit.width,
         putExponent('P', exponent, std::max(edit.exponentDigits, 0), 0));
}

bool RealFormatter::format(const Edit &edit) {
  if (formatSpecial(edit.width))
    return true;
  if (edit.code == Edit::EX)
    return formatHexadecimal(edit), true;
  if (edit.code == Edit::G && edit.width == 0 && edit.digits == 0)
    return format({Edit::G, 0});
  // A descriptor without digits, such as G0, gets as many as the value needs.
  convert(/*shortest=*/edit.digits < 0);
  if (edit.code == Edit::G)
    return formatGeneral(edit);
  if (edit.code != Edit::F)
    return formatExponential(edit, modes.scale);
  formatFixed(edit.width, edit.digits < 0 && edit.width > 0 ? 0 : edit.digits,
              modes.scale);
  return true;
}

void RealFormatter::formatShortest() {
  if (formatSpecial(0))
    return;
  convert(/*shortest=*/true);
  bool isNearlyPower = number.getDigit(0) == '9' && number.getDigit(1) >= '5';
  int64_t point = number.exponent + isNearlyPower;
  if (point < 0 || point > std::max(precision, 6))
    formatExponential({Edit::ES}, 0);
  else
    formatFixed(0, -1, 0);
}

bool spruce::io::formatReal(Buffer<char> &field, const Scalar &value,
                            const Edit &edit, const Modes &modes) {
  return RealFormatter(field, value, modes).format(edit);
}

void spruce::io::formatShortest(Buffer<char> &field, const Scalar &value,
                                const Modes &modes) {
  RealFormatter(field, value, modes).formatShortest();
}
