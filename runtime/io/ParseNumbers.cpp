//===- ParseNumbers.cpp - Numbers and logical values from text ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Numbers.h"

#include <cmath>
#include <cstdio>

using namespace spruce::io;
namespace decimal = Fortran::decimal;

static bool take(std::string_view &text, char c) {
  if (text.empty() || toUpper(text[0]) != c)
    return false;
  text.remove_prefix(1);
  return true;
}

/// Returns whether the sign is a minus.
static bool takeSign(std::string_view &text) {
  return !take(text, '+') && take(text, '-');
}

static int getDigitValue(char c) {
  return isDigit(c) ? c - '0' : isLetter(c) ? toUpper(c) - 'A' + 10 : 36;
}

Parsed spruce::io::parseInteger(std::string_view text, const Scalar &variable) {
  bool isNegative = takeSign(text);
  bool isUnsigned = variable.type.category == Category::Unsigned;
  if (text.empty() || (isNegative && isUnsigned) ||
      !std::all_of(text.begin(), text.end(), isDigit))
    return Parsed::Bad;
  UInt128 magnitude = 0;
  constexpr UInt128 safe = ~UInt128(0) / 10;
  for (char c : text)
    if (magnitude > safe ||
        __builtin_add_overflow(10 * magnitude, UInt128(c - '0'), &magnitude))
      return Parsed::Overflow;
  UInt128 most = ~UInt128(0) >> (128 - 8 * variable.type.bytes + !isUnsigned);
  if (magnitude > most + isNegative)
    return Parsed::Overflow;
  variable.setInteger(isNegative ? -magnitude : magnitude);
  return Parsed::Ok;
}

Parsed spruce::io::parseBits(std::string_view text, const Scalar &variable,
                             const Edit &edit) {
  bool isNegative =
      variable.type.category == Category::Integer && takeSign(text);
  if (text.empty())
    return Parsed::Bad;
  int step = getBitsPerDigit(edit);
  Buffer<char> bytes;
  bytes.repeat(0, variable.type.bytes);
  for (char c : text) {
    int carry = getDigitValue(c);
    if (carry >> step)
      return Parsed::Bad;
    for (size_t i = 0; i < getValueBytes(variable.type); ++i, carry >>= 8)
      bytes[i] = char(carry |= uint8_t(bytes[i]) << step);
    if (carry)
      return Parsed::Overflow;
  }
  std::copy_n(bytes.data(), bytes.size(), variable.address);
  if (isNegative)
    variable.setInteger(-UInt128(variable.getInteger()));
  return Parsed::Ok;
}

Parsed spruce::io::parseLogical(std::string_view text, const Scalar &variable) {
  take(text, '.');
  bool value = take(text, 'T');
  if (!value && !take(text, 'F'))
    return Parsed::Bad;
  variable.setInteger(value);
  return Parsed::Ok;
}

/// Parses all of the text as a signed integer, limited to beyond any exponent.
static std::optional<int64_t> parseExponent(std::string_view text) {
  bool isNegative = takeSign(text);
  if (text.empty() || !std::all_of(text.begin(), text.end(), isDigit))
    return std::nullopt;
  int64_t exponent = 0;
  for (char c : text)
    exponent = std::min<int64_t>(10 * exponent + (c - '0'), int64_t(1) << 40);
  return isNegative ? -exponent : exponent;
}

/// Ends a number that is in the form that Flang's conversion takes.
static void appendExponent(Buffer<char> &number, int64_t exponent) {
  exponent = std::clamp<int64_t>(exponent, -99999, 99999);
  number.push('E');
  formatInteger(number,
                {getNumericType(Category::Integer, 8),
                 reinterpret_cast<char *>(&exponent)},
                0, -1, Modes());
}

/// Appends the point and the significant digits. The exponent is left to the
/// caller.
static bool normalizeDecimal(std::string_view text, const Edit *edit,
                             const Modes &modes, Buffer<char> &number,
                             int64_t &exponent) {
  number.push('.');
  size_t start = number.size();
  bool hasPoint = false, hasDigit = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    char c = text[0];
    if (c == modes.getPoint() && !hasPoint) {
      hasPoint = true;
      continue;
    }
    if (!isDigit(c))
      break;
    hasDigit = true;
    if (c == '0' && number.size() == start) {
      exponent -= hasPoint;
    } else {
      number.push(c);
      exponent += !hasPoint;
    }
  }
  if (!hasDigit && !edit)
    return false;
  if (edit && !hasPoint)
    exponent -= std::max(edit->digits, 0);
  if (text.empty()) {
    exponent -= edit ? modes.scale : 0;
  } else {
    bool hasLetter = take(text, 'E') || take(text, 'D') || take(text, 'Q');
    std::optional<int64_t> written = parseExponent(text);
    if (!written || (!hasLetter && isDigit(text[0])))
      return false;
    exponent += *written;
  }
  if (number.size() == start)
    number.push('0');
  return true;
}

#ifdef __x86_64__
using Widest = __float128;
static Widest scale(Widest x, int power) {
  return __builtin_ldexpf128(x, power);
}
#else
using Widest = long double;
static Widest scale(Widest x, int power) { return std::ldexp(x, power); }
#endif

/// Goes by way of the widest real, whose decimal digits are exact.
static bool normalizeHexadecimal(std::string_view text, const Modes &modes,
                                 Buffer<char> &number) {
  Widest value = 0;
  int64_t exponent = 0;
  bool hasPoint = false, hasDigit = false;
  for (; !text.empty() && toUpper(text[0]) != 'P'; text.remove_prefix(1)) {
    if (text[0] == modes.getPoint() && !std::exchange(hasPoint, true))
      continue;
    int digit = getDigitValue(text[0]);
    if (digit > 15)
      return false;
    hasDigit = true;
    if (value < 0x1p128L)
      value = 16 * value + digit;
    else
      exponent += 4;
    exponent -= 4 * hasPoint;
  }
  std::optional<int64_t> written =
      take(text, 'P') ? parseExponent(text) : std::nullopt;
  if (!hasDigit || !written)
    return false;
  value = scale(value,
                int(std::clamp<int64_t>(exponent + *written, -99999, 99999)));
  if (__builtin_isinf(value))
    return number.append("1E99999"), true;
  formatReal(
      number,
      {getNumericType(Category::Real, 16), reinterpret_cast<char *>(&value)},
      {Edit::ES, 0, 12000}, Modes());
  return true;
}

static bool normalizeSpecial(std::string_view text, Buffer<char> &number) {
  if (text.size() < 3)
    return false;
  bool isNaN = equalIgnoringCase({text.data(), 3}, "NAN") &&
               (text.size() == 3 ||
                (text[3] == '(' && text.find(')') == text.size() - 1));
  if (!isNaN && !equalIgnoringCase(text, "INF") &&
      !equalIgnoringCase(text, "INFINITY"))
    return false;
  number.append(isNaN ? "NAN" : "INF");
  return true;
}

static decimal::FortranRounding getRounding(Round mode) {
  return mode == Round::Up           ? decimal::RoundUp
         : mode == Round::Down       ? decimal::RoundDown
         : mode == Round::Zero       ? decimal::RoundToZero
         : mode == Round::Compatible ? decimal::RoundCompatible
                                     : decimal::RoundNearest;
}

/// Rounds 0.DIGITS * 10**exponent to the nearest real, if integers of 128 bits
/// suffice. That is so for most input, and several times as fast as the general
/// conversion.
template <typename Real>
static bool convertShort(Real, std::string_view digits, int64_t exponent,
                         bool isNegative, char *address) {
  exponent -= digits.size();
  if (digits.size() > 19 || std::abs(exponent) > 27)
    return false;
  uint64_t whole = 0, fives = 1;
  for (char c : digits)
    whole = 10 * whole + (c - '0');
  if (whole == 0)
    return false;
  for (int64_t i = std::abs(exponent); i > 0; --i)
    fives *= 5;
  // The value becomes bits * 2**exponent, whose last bit is set if inexact.
  UInt128 bits = UInt128(whole) * fives;
  if (exponent < 0) {
    int shift = 64 + __builtin_clzll(whole);
    UInt128 dividend = UInt128(whole) << shift;
    bits = dividend / fives;
    bits |= bits * fives != dividend;
    exponent -= shift;
  }
  int zeros =
      bits >> 64 ? __builtin_clzll(bits >> 64) : 64 + __builtin_clzll(bits);
  bits <<= zeros;
  exponent += 127 - zeros + Real::exponentBias;
  if (exponent < 1 || exponent >= Real::maxExponent - 1)
    return false;
  uint64_t significand = bits >> (128 - Real::binaryPrecision);
  UInt128 rest = bits << Real::binaryPrecision, half = UInt128(1) << 127;
  significand += rest > half || (rest == half && significand % 2);
  // The leading one adds itself to the exponent.
  uint64_t raw = (uint64_t(isNegative) << (Real::bits - 1)) +
                 (uint64_t(exponent - 1) << Real::significandBits) +
                 significand;
  std::memcpy(address, &raw, Real::bits / 8);
  return true;
}

Parsed spruce::io::parseReal(std::string_view text, const Scalar &variable,
                             const Edit *edit, const Modes &modes) {
  Buffer<char> number;
  bool isNegative = takeSign(text);
  if (isNegative)
    number.push('-');
  std::string_view hexadecimal = text;
  if (take(hexadecimal, '0') && take(hexadecimal, 'X')) {
    if (!normalizeHexadecimal(hexadecimal, modes, number))
      return Parsed::Bad;
  } else if (!normalizeSpecial(text, number)) {
    int64_t exponent = 0;
    if (!normalizeDecimal(text, edit, modes, number, exponent))
      return Parsed::Bad;
    std::string_view digits = number.text();
    digits.remove_prefix(isNegative + 1);
    auto tryShort = [&](auto kind) {
      return getRounding(modes.round) == decimal::RoundNearest &&
             convertShort(kind, digits, exponent, isNegative, variable.address);
    };
    if (variable.type.kind == 4
            ? tryShort(decimal::BinaryFloatingPointNumber<24>())
            : variable.type.kind == 8 &&
                  tryShort(decimal::BinaryFloatingPointNumber<53>()))
      return Parsed::Ok;
    if (digits != "0")
      appendExponent(number, exponent);
  }
  number.push('\0');
  return visitRealKind(variable.type.kind, [&](auto kind) {
    const char *first = number.data();
    auto result = decimal::ConvertToBinary<decltype(kind)::binaryPrecision>(
        first, getRounding(modes.round));
    if (result.flags & decimal::Overflow)
      return Parsed::Overflow;
    auto raw = result.binary.raw();
    std::memcpy(variable.address, &raw, kind.bits / 8);
    return Parsed::Ok;
  });
}

bool spruce::io::checkParsed(Statement &statement, Parsed parsed,
                             std::string_view text, const Type &type) {
  if (parsed == Parsed::Ok)
    return true;
  bool isReal =
      type.category == Category::Real || type.category == Category::Complex;
  int shown = std::min<size_t>(text.size(), 60);
  if (parsed == Parsed::Overflow)
    return statement.fail(isReal ? Iostat::IostatRealInputOverflow
                                 : Iostat::IostatIntegerInputOverflow,
                          "Input '%.*s' overflows %s(%d)", shown, text.data(),
                          type.getName(), type.kind);
  return statement.fail(
      isReal ? Iostat::IostatBadRealInput : Iostat::IostatGenericError,
      "Bad %s input '%.*s'", type.getName(), shown, text.data());
}
