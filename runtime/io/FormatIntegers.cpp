//===- FormatIntegers.cpp - I, B, O and Z editing for output --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Numbers.h"

using namespace spruce::io;

void spruce::io::justify(Buffer<char> &field, size_t start, int width) {
  if (width <= 0)
    return;
  size_t length = field.size() - start;
  field.resize(start + width);
  char *first = field.data() + start, *last = first + width;
  if (length > size_t(width))
    std::fill(first, last, '*');
  else
    std::fill(first, std::copy_backward(first, first + length, last), ' ');
}

/// `number` has no leading zeros, so it is empty for zero.
static void formatDigits(Buffer<char> &field, char sign,
                         std::string_view number, int width, int digits) {
  size_t start = field.size(), least = digits < 0 ? 1 : digits;
  if (number.empty() && least == 0)
    return field.repeat(' ', std::max(width, 1));
  if (sign)
    field.push(sign);
  if (least > number.size())
    field.repeat('0', least - number.size());
  field.append(number);
  justify(field, start, width);
}

void spruce::io::formatInteger(Buffer<char> &field, const Scalar &value,
                               int width, int digits, const Modes &modes) {
  Int128 number = value.getInteger();
  bool isNegative = number < 0 && value.type.category != Category::Unsigned;
  UInt128 magnitude = isNegative ? -UInt128(number) : number;
  char text[40], *last = std::end(text), *first = last;
  for (; magnitude >> 64; magnitude /= 10)
    *--first = char('0' + magnitude % 10);
  for (uint64_t rest = magnitude; rest; rest /= 10)
    *--first = char('0' + rest % 10);
  char sign = isNegative ? '-' : modes.sign == Sign::Plus ? '+' : 0;
  formatDigits(field, sign, {first, size_t(last - first)}, width, digits);
}

void spruce::io::formatBits(Buffer<char> &field, const Scalar &value,
                            const Edit &edit) {
  size_t bits = 8 * getValueBytes(value.type), step = getBitsPerDigit(edit);
  Buffer<char> number;
  for (size_t place = (bits + step - 1) / step; place-- > 0;) {
    int digit = 0;
    for (size_t bit = std::min(bits, (place + 1) * step); bit-- > place * step;)
      digit = 2 * digit + (value.address[bit / 8] >> bit % 8 & 1);
    if (digit || !number.empty())
      number.push("0123456789ABCDEF"[digit]);
  }
  formatDigits(field, 0, number.text(), edit.width, edit.digits);
}
