//===- Numbers.h - Numbers as text ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_NUMBERS_H
#define SPRUCE_RUNTIME_IO_NUMBERS_H

#include "Format.h"
#include "Items.h"
#include "flang/Decimal/decimal.h"

namespace spruce::io {

// Each of these appends a whole field, which is all asterisks if the value does
// not fit in its width.

void formatInteger(Buffer<char> &field, const Scalar &value, int width,
                   int digits, const Modes &modes);
/// B, O and Z editing, of any type.
void formatBits(Buffer<char> &field, const Scalar &value, const Edit &edit);
/// Returns false if the scale factor does not suit the descriptor.
bool formatReal(Buffer<char> &field, const Scalar &value, const Edit &edit,
                const Modes &modes);
/// For list-directed output: the fewest digits that read back as the value.
void formatShortest(Buffer<char> &field, const Scalar &value,
                    const Modes &modes);

/// Right-justifies what follows `start` in a width, unless that is not
/// positive.
void justify(Buffer<char> &field, size_t start, int width);

// These take text without blanks, and leave the variable alone if they fail.

enum class Parsed { Ok, Bad, Overflow };

Parsed parseInteger(std::string_view text, const Scalar &variable);
Parsed parseBits(std::string_view text, const Scalar &variable,
                 const Edit &edit);
Parsed parseLogical(std::string_view text, const Scalar &variable);
/// `edit` is null for list-directed input.
Parsed parseReal(std::string_view text, const Scalar &variable,
                 const Edit *edit, const Modes &modes);

/// Fails unless the text was parsed.
bool checkParsed(Statement &statement, Parsed parsed, std::string_view text,
                 const Type &type);

inline int getBitsPerDigit(const Edit &edit) {
  return edit.code == Edit::B ? 1 : edit.code == Edit::O ? 3 : 4;
}

/// The bytes that hold a value, without padding.
inline size_t getValueBytes(const Type &type) {
  return type.category == Category::Real && type.kind == 10 ? 10 : type.bytes;
}

/// Calls `visit` with a zero of Flang's class for a kind of real.
template <typename Visit>
auto visitRealKind(int kind, Visit visit) {
  using Fortran::decimal::BinaryFloatingPointNumber;
  switch (kind) {
  case 2:
    return visit(BinaryFloatingPointNumber<11>());
  case 3:
    return visit(BinaryFloatingPointNumber<8>());
  case 4:
    return visit(BinaryFloatingPointNumber<24>());
  case 8:
    return visit(BinaryFloatingPointNumber<53>());
  case 10:
    return visit(BinaryFloatingPointNumber<64>());
  default:
    return visit(BinaryFloatingPointNumber<113>());
  }
}

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_NUMBERS_H
