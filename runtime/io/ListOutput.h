//===- ListOutput.h - List-directed and namelist output -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_LISTOUTPUT_H
#define SPRUCE_RUNTIME_IO_LISTOUTPUT_H

#include "Transfer.h"

namespace spruce::io {

class ListOutput final : public Transfer {
public:
  ListOutput(Target target, Source source)
      : Transfer(Kind::ListDirected, /*isInput=*/false, target, source) {}

  bool writeNamelist(const NamelistGroup &group);

private:
  bool transferScalar(const Scalar &value) override;
  bool transferDefined(const Scalar &element,
                       const DefinedProcedure &procedure) override;

  size_t getRoom() const;
  /// Writes the blank before a value, in a new record if the value needs one.
  bool separate(size_t length);
  bool writeField();
  bool writeName(const char *before, const char *name, const char *after);
  bool writeComplex(const Scalar &value);
  bool writeString(const Scalar &string);
  bool alignQuotes(const Scalar &string, char quote);
  bool writeDelimited(const Scalar &string, char quote);

  Buffer<char> field;
  bool isNamelist = false, followsString = false;
  /// The column after the blank that precedes a defined procedure's output.
  size_t childColumn = 0;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_LISTOUTPUT_H
