//===- Unformatted.h - Unformatted transfers ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A record of a sequential file is one or more subrecords, as in gfortran. Each
// has its length before and after it, in four bytes or by an option eight. The
// first marker is negative if the record goes on, and the second if it began
// earlier.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_UNFORMATTED_H
#define SPRUCE_RUNTIME_IO_UNFORMATTED_H

#include "Transfer.h"
#include "spruce/Runtime/Blocks.h"

namespace spruce::io {

class UnformattedTransfer final : public Transfer {
public:
  UnformattedTransfer(bool isInput, int number, Source source)
      : Transfer(Kind::Unformatted, isInput, {number}, source) {}

  /// Returns the number of trips that it has taken.
  int64_t transferBlock(const runtime::Block &block);

private:
  void begin() override;
  void finish() override;
  bool transferScalar(const Scalar &scalar) override {
    return transferRun(scalar.type, scalar.address, 1, scalar.type.bytes);
  }
  bool transferRun(const Type &type, char *address, size_t count,
                   ptrdiff_t stride) override;
  bool transferDefined(const Scalar &element,
                       const DefinedProcedure &procedure) override {
    return callDefined(element, procedure);
  }

  bool transferBytes(char *data, size_t bytes, size_t wordBytes);
  int64_t readTrips(char *to, int64_t trips, int64_t tripBytes);
  /// Reads fewer than `count` bytes only if it fails.
  size_t read(char *to, size_t count);
  bool write(const char *from, size_t count);
  bool startReadingSubrecord();
  bool finishReadingSubrecord();
  void startWritingSubrecord();
  void finishWritingSubrecord(bool goesOn);

  struct Progress {
    /// Bytes that the record, and the current subrecord, may still take.
    int64_t left = INT64_MAX, leftInSubrecord = INT64_MAX;
    int64_t subrecordBytes = 0, markerPosition = 0;
    bool isInRecord = false, isFirst = true, goesOn = false;
  } own;
  /// A child statement goes on in its parent's record.
  Progress *record = &own;
};

void backspaceUnformatted(Statement &statement, Unit &unit);

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_UNFORMATTED_H
