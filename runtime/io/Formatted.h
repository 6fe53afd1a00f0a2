//===- Formatted.h - Transfers with an explicit format --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_FORMATTED_H
#define SPRUCE_RUNTIME_IO_FORMATTED_H

#include "Format.h"
#include "Transfer.h"

namespace spruce::io {

class FormattedTransfer final : public Transfer {
public:
  /// The format is `text`, unless there is a descriptor of it.
  FormattedTransfer(bool isInput, Target target, std::string_view text,
                    const CFI_cdesc_t *descriptor, Source source);

private:
  void finish() override;
  bool transferScalar(const Scalar &scalar) override;
  bool transferDefined(const Scalar &element,
                       const DefinedProcedure &procedure) override;

  std::string_view gatherFormat(const Item &array);
  /// Acts on the format up to its next data edit descriptor. With no item left,
  /// stops at a colon or the end too.
  bool findDataEdit(Edit &edit, bool hasItem);
  bool writeLiteral(const Edit &edit);
  /// Turns G into the descriptor that it stands for, and checks the type.
  bool suitEdit(Edit &edit, const Type &type);
  bool write(const Scalar &value, const Edit &edit);
  bool writeString(const Scalar &string, const Edit &edit);
  bool read(const Scalar &variable, const Edit &edit);
  bool readString(const Scalar &variable, const Edit &edit);
  /// Passes a field, and returns the characters of it that the record has.
  std::string_view takeField(size_t width);
  bool checkShortField();

  Buffer<char> gathered, field;
  Format format;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_FORMATTED_H
