//===- Unit.h - External units and their connections ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_UNIT_H
#define SPRUCE_RUNTIME_IO_UNIT_H

#include "File.h"
#include "Records.h"

#include <pthread.h>

namespace spruce::io {

class Transfer;

/// What the environment, and the options of the compiler, set for all units.
struct Settings {
  Convert convert = Convert::Unknown;
  Encoding encoding = Encoding::Default;
  /// Where list-directed output starts a new line.
  size_t lineLength = Records::unlimited;
  /// gfortran's limit.
  int64_t subrecordBytes = 2147483639;
  int64_t markerBytes = 4;
  bool truncatesStreams = true;
  /// Whether a number that is written as zero keeps a minus sign.
  bool signsZero = true;
  /// Whether an edit descriptor without a width has that of DEC's compilers.
  bool hasDefaultWidths = false;
};
const Settings &getSettings();

struct Connection {
  Access access = Access::Sequential;
  Action action = Action::ReadWrite;
  Form form = Form::Formatted;
  Encoding encoding = Encoding::Default;
  /// What INQUIRE says of a file that has not moved since it was opened.
  std::optional<Position> openedAt = Position::AsIs;
  Modes modes;
  std::optional<int64_t> recordLength;
  int64_t nextRecord = 1;
  bool isConnected = false, isScratch = false, isAsynchronous = false;
  bool swapsBytes = false, flushesEachStatement = false;
  bool isAfterEndfile = false;
  /// Not so for a unit that was connected without an OPEN, until it is used.
  bool isFormSettled = false;
  /// Whether the file is known to end at its position.
  bool isAtEnd = false;
};

/// A unit stays in memory once its number has been used, so a thread can wait
/// for it while another closes it.
class Unit : public Connection {
public:
  explicit Unit(int number) : number(number) {}

  /// The unit with this number, connected or not.
  static Unit &get(int number);
  /// Null if the number was never used.
  static Unit *find(int number);
  /// A unit that is connected to this file, or was a moment ago.
  static Unit *find(const struct stat &file);
  /// A unit with a free negative number, which is taken until release().
  static Unit &takeNew();
  void release();

  void lock() { pthread_mutex_lock(&mutex); }
  /// Gives up on a thread that keeps the unit, as one that waits for input may.
  bool lockSoon();
  bool tryLock() { return pthread_mutex_trylock(&mutex) == 0; }
  void unlock() { pthread_mutex_unlock(&mutex); }

  /// Takes over a descriptor, with default properties.
  void connect(int descriptor, std::string_view name, Action action);
  void setConvert(Convert convert);
  void disconnect(Statement &statement, bool deletesFile);

  /// Ends a record that non-advancing output has begun.
  void endPartialRecord(Statement &statement);
  /// Notes that the file was moved by other means than sequential output.
  void noteMove();
  /// Moves to `nextRecord` of a direct-access file.
  bool seekRecord(Statement &statement);
  bool failAtMissingRecord(Statement &statement);
  bool failAtEndOfFile(Statement &statement);
  int64_t getFilePosition() const { return records.getFilePosition(); }

  const int number;
  /// Ends in a NUL. Empty if the file has no name.
  Buffer<char, 1> path;
  File file;
  FileRecords records{*this};
  /// The innermost statement that is transferring data.
  Transfer *transfer = nullptr;
  /// Links the units that share a bucket of the table.
  Unit *next = nullptr;

private:
  pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  bool isTaken = false;
};

/// Runs `use` on a connected unit, or else returns `otherwise`.
template <typename Use>
int64_t withUnit(int number, int64_t otherwise, Use use) {
  Unit *unit = Unit::find(number);
  if (!unit)
    return otherwise;
  unit->lock();
  int64_t result = unit->isConnected ? use(*unit) : otherwise;
  unit->unlock();
  return result;
}

void flushAllUnits();
/// So that a prompt, or output before a message, is seen.
void flushStandardOutput();
/// Ends partial records and flushes, as the end of the program does.
void finishAllUnits();

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_UNIT_H
