//===- Unit.cpp - External units and their connections --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Unit.h"
#include "flang/Runtime/magic-numbers.h"

#include <atomic>
#include <cerrno>
#include <ctime>
#include <unistd.h>

using namespace spruce::io;

static Settings settings;

// An object that is compiled with the option for one of these defines it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak,
             gnu::visibility("default")]] const int64_t __spruce_record_marker,
    __spruce_subrecord_length, __spruce_no_sign_zero, __spruce_format_defaults;
// NOLINTEND(readability-identifier-naming)

static void readOptions() {
  if (&__spruce_record_marker)
    settings.markerBytes = __spruce_record_marker;
  if (settings.markerBytes == 8)
    settings.subrecordBytes = INT64_MAX;
  else if (&__spruce_subrecord_length)
    settings.subrecordBytes = __spruce_subrecord_length;
  settings.signsZero = !&__spruce_no_sign_zero;
  settings.hasDefaultWidths = &__spruce_format_defaults;
}

static std::optional<int64_t> getNumberSetting(const char *name) {
  const char *text = std::getenv(name);
  if (!text || !isDigit(*text))
    return std::nullopt;
  return std::strtoll(text, nullptr, 10);
}

static void readSettings() {
  readOptions();
  // -fconvert arrives this way too: the main program sets the variable.
  if (const char *text = std::getenv("FORT_CONVERT"))
    for (auto convert :
         {Convert::Native, Convert::Little, Convert::Big, Convert::Swap})
      if (equalIgnoringCase(text, getKeyword(convert)))
        settings.convert = convert;
  if (getNumberSetting("DEFAULT_UTF8").value_or(0))
    settings.encoding = Encoding::UTF8;
  if (int64_t length = getNumberSetting("FORT_FMT_RECL").value_or(0))
    settings.lineLength = length;
  if (int64_t bytes = getNumberSetting("FORT_MAX_SUBRECORD_LENGTH").value_or(0))
    settings.subrecordBytes = std::min(bytes, settings.subrecordBytes);
  settings.truncatesStreams =
      getNumberSetting("FORT_TRUNCATE_STREAM").value_or(1);
}

const Settings &spruce::io::getSettings() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, readSettings);
  return settings;
}

/// Lists only grow, at their heads, so they are searched without the mutex.
static std::atomic<Unit *> buckets[256];
static pthread_mutex_t tableMutex = PTHREAD_MUTEX_INITIALIZER;
/// Set once the program is ending, when nothing will flush later.
static std::atomic<bool> isExiting;

static std::atomic<Unit *> &getBucket(int number) {
  return buckets[unsigned(number) % std::size(buckets)];
}

template <typename Visit>
static void forEachUnit(Visit visit) {
  for (Unit *unit : buckets)
    for (; unit; unit = unit->next)
      visit(*unit);
}

static int getStandardDescriptor(int number) {
  return number == FORTRAN_DEFAULT_INPUT_UNIT    ? STDIN_FILENO
         : number == FORTRAN_DEFAULT_OUTPUT_UNIT ? STDOUT_FILENO
         : number == FORTRAN_ERROR_UNIT          ? STDERR_FILENO
                                                 : -1;
}

static Unit *search(int number) {
  Unit *unit = getBucket(number);
  while (unit && unit->number != number)
    unit = unit->next;
  return unit;
}

Unit *Unit::find(int number) {
  return getStandardDescriptor(number) >= 0 ? &get(number) : search(number);
}

Unit *Unit::find(const struct stat &file) {
  Unit *found = nullptr;
  forEachUnit([&](Unit &unit) {
    if (unit.file.isSameFile(file) && (!found || found->file.isStandard()))
      found = &unit;
  });
  return found;
}

Unit &Unit::get(int number) {
  if (Unit *unit = search(number))
    return *unit;
  pthread_mutex_lock(&tableMutex);
  Unit *unit = search(number);
  if (!unit) {
    unit = create<Unit>(number);
    if (int descriptor = getStandardDescriptor(number); descriptor >= 0)
      unit->connect(descriptor, "",
                    descriptor == STDIN_FILENO ? Action::Read : Action::Write);
    unit->next = getBucket(number);
    getBucket(number) = unit;
  }
  pthread_mutex_unlock(&tableMutex);
  return *unit;
}

Unit &Unit::takeNew() {
  for (int number = -10;; --number)
    if (Unit &unit = get(number);
        !__atomic_test_and_set(&unit.isTaken, __ATOMIC_ACQUIRE))
      return unit;
}

void Unit::release() { __atomic_clear(&isTaken, __ATOMIC_RELEASE); }

bool Unit::lockSoon() {
  timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += 1;
  return pthread_mutex_timedlock(&mutex, &deadline) == 0;
}

void Unit::connect(int descriptor, std::string_view name, Action newAction) {
  static_cast<Connection &>(*this) = Connection();
  isConnected = true;
  action = newAction;
  encoding = getSettings().encoding;
  setConvert(getSettings().convert);
  file.attach(descriptor);
  isAtEnd = file.getSize() == 0;
  path.clear();
  if (!name.empty()) {
    path.append(name);
    path.push('\0');
  }
  flushesEachStatement =
      isExiting || (descriptor == STDOUT_FILENO
                        ? isatty(descriptor)
                        : descriptor == STDERR_FILENO || !file.isRegular());
}

void Unit::setConvert(Convert convert) {
  swapsBytes = convert == Convert::Big || convert == Convert::Swap;
}

void Unit::disconnect(Statement &statement, bool deletesFile) {
  endPartialRecord(statement);
  records.reset();
  file.detach();
  isConnected = false;
  if (statement.checkFile(*this) && deletesFile && !path.empty() &&
      unlink(path.data()) != 0 && errno != ENOENT)
    statement.fail(errno, "Cannot delete file '%s': %s", path.data(),
                   std::strerror(errno));
  path.release();
}

void Unit::endPartialRecord(Statement &statement) {
  if (!records.isPartlyWritten())
    return;
  // A stream may end in an incomplete record, and output in a prompt.
  if (access == Access::Stream || file.isStandard())
    records.leave();
  else
    records.advance(statement);
}

void Unit::noteMove() {
  isAtEnd = isAfterEndfile = false;
  openedAt.reset();
}

bool Unit::seekRecord(Statement &statement) {
  int64_t end;
  if (__builtin_mul_overflow(nextRecord, *recordLength, &end))
    return failAtMissingRecord(statement);
  file.seek(end - *recordLength);
  return statement.checkFile(*this);
}

bool Unit::failAtMissingRecord(Statement &statement) {
  return statement.fail(Iostat::IostatShortRead,
                        "Non-existing record number %jd on unit %d",
                        intmax_t(nextRecord), number);
}

bool Unit::failAtEndOfFile(Statement &statement) {
  isAfterEndfile = access == Access::Sequential;
  return statement.failAtEndOfFile();
}

template <typename Visit>
static void forEachOutputUnit(Visit visit) {
  forEachUnit([&](Unit &unit) {
    if (!unit.isConnected || unit.action == Action::Read || !unit.lockSoon())
      return;
    if (unit.isConnected)
      visit(unit);
    unit.unlock();
  });
}

void spruce::io::flushAllUnits() {
  forEachOutputUnit([](Unit &unit) { unit.file.flush(); });
}

void spruce::io::flushStandardOutput() {
  // Waiting could deadlock, since the caller holds a unit.
  Unit *unit = search(FORTRAN_DEFAULT_OUTPUT_UNIT);
  if (!unit || !unit->tryLock())
    return;
  unit->file.flush();
  unit->unlock();
}

void spruce::io::finishAllUnits() {
  isExiting = true;
  forEachOutputUnit([](Unit &unit) {
    Statement ending({});
    unit.endPartialRecord(ending);
    unit.file.flush();
    unit.flushesEachStatement = true;
    ending.checkFile(unit);
  });
}

/// For a main program in C, and for a library that is unloaded. Units stay
/// connected, since other destructors may still write to them.
[[gnu::destructor(101)]] static void finishAtExit() {
  finishAllUnits();
  forEachUnit([](Unit &unit) {
    if (!unit.tryLock())
      return;
    unit.file.releaseBuffer();
    unit.unlock();
  });
}
