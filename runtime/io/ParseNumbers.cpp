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

static bool normalizeDecimal(std::string_view text, const Edit *edit,
                             const Modes &modes, Buffer<char> &number) {
  number.push('.');
  size_t start = number.size();
  int64_t exponent = 0;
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
  else
    appendExponent(number, exponent);
  return true;
}

/// Goes by way of the widest real, whose decimal digits are exact.
static bool normalizeHexadecimal(std::string_view text, const Modes &modes,
                                 Buffer<char> &number) {
  long double value = 0;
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
  value = std::ldexp(
      value, int(std::clamp<int64_t>(exponent + *written, -99999, 99999)));
  if (std::isinf(value))
    return number.append("1E99999"), true;
  formatReal(number,
             {getNumericType(Category::Real, __LDBL_MANT_DIG__ == 64 ? 10 : 16),
              reinterpret_cast<char *>(&value)},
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

Parsed spruce::io::parseReal(std::string_view text, const Scalar &variable,
                             const Edit *edit, const Modes &modes) {
  Buffer<char> number;
  if (takeSign(text))
    number.push('-');
  std::string_view hexadecimal = text;
  if (take(hexadecimal, '0') && take(hexadecimal, 'X')
          ? !normalizeHexadecimal(hexadecimal, modes, number)
          : !normalizeSpecial(text, number) &&
                !normalizeDecimal(text, edit, modes, number))
    return Parsed::Bad;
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
