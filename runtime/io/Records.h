//===- Records.h - The records of formatted files -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_RECORDS_H
#define SPRUCE_RUNTIME_IO_RECORDS_H

#include "Items.h"
#include "Statement.h"

#include <limits>

namespace spruce::io {

/// The current record of a file, as characters. Positions count from zero.
///
/// Each character has one byte, which is all that numeric editing needs. One
/// that does not fit is a '?' there, and has its code in a parallel array.
class Records {
public:
  static constexpr size_t unlimited = std::numeric_limits<int64_t>::max();

  size_t position = 0;
  /// Where the current statement began in this record.
  size_t leftLimit = 0;
  /// The most characters that an output record may have.
  size_t limit = unlimited;

  // Input.

  /// Reads a record unless one is current.
  bool load(Statement &statement) { return loaded || read(statement); }
  /// Leaves the current record.
  void skip() {
    loaded = false;
    position = leftLimit = 0;
  }
  bool isLoaded() const { return loaded; }
  /// Whether the file ends in the current record, which has no newline.
  bool isIncomplete() const { return incomplete; }
  /// What is left of the record.
  std::string_view getRest() const {
    size_t at = std::min(position, input.size());
    return {input.data() + at, input.size() - at};
  }
  char32_t getCode(size_t at) const {
    return at < codes.size() && codes[at] ? codes[at] : uint8_t(input[at]);
  }
  /// The next character, or `endOfRecord`.
  int peek() const {
    return position < input.size() ? uint8_t(input[position]) : endOfRecord;
  }
  static constexpr int endOfRecord = -1;

  // Output.

  /// The column of the position, counting what earlier statements wrote.
  size_t getColumn() const { return committed + position; }
  bool put(Statement &statement, std::string_view text);
  bool putCode(Statement &statement, char32_t code);
  bool putBlanks(Statement &statement, size_t count);
  /// Writes characters `first` up to `last` of a string of any kind.
  bool putString(Statement &statement, const Scalar &string, size_t first,
                 size_t last);
  /// Ends the record, and starts the next.
  virtual bool advance(Statement &statement) = 0;

protected:
  ~Records() = default;
  virtual bool read(Statement &statement) = 0;
  void setCode(size_t at, char32_t code);
  void startOutputRecord();

  std::string_view input;
  Buffer<char> text;
  Buffer<char32_t, 1> codes;
  /// How many characters of an output record have gone to the file already.
  /// They precede position zero.
  size_t committed = 0;
  bool loaded = false, incomplete = false;
};

/// The elements of a character variable.
class InternalRecords final : public Records {
public:
  explicit InternalRecords(const Item &variable);
  bool advance(Statement &statement) override;

private:
  bool read(Statement &statement) override;

  Item variable;
  size_t next = 0;
};

/// The lines, or the fixed-length records, of an external file.
class FileRecords final : public Records {
public:
  explicit FileRecords(Unit &unit) : unit(unit) {}

  bool advance(Statement &statement) override;
  /// Passes on to the file what no later statement can tab back to.
  void commit();
  /// Whether non-advancing output has begun a record.
  bool isPartlyWritten() const { return partlyWritten; }
  /// Gives up the current record. The file is left at the position in it.
  void leave();
  /// Moves within the current input record, if that has the file's position.
  bool moveWithinRecord(int64_t filePosition);
  /// Makes the rest of the current input record the start of an output record.
  void turnToOutput();
  int64_t getFilePosition() const;
  /// Moves before the current record, or else the preceding one.
  void backspace();
  void reset();

private:
  bool read(Statement &statement) override;
  bool readFixed(Statement &statement);
  void decode();
  void writeText(size_t count);

  Unit &unit;
  /// Where in the file the last record that was read starts and ends.
  int64_t recordStart = 0, recordEnd = -1;
  bool partlyWritten = false, decoded = false;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_RECORDS_H
