//===- Unformatted.cpp - Unformatted transfers ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Unformatted.h"
#include "Unit.h"

using namespace spruce::io;

static int64_t getMarkerBytes() { return getSettings().markerBytes; }

static bool failAtBadRecord(Statement &statement, Unit &unit) {
  return statement.checkFile(unit) &&
         statement.fail(Iostat::IostatBadUnformattedRecord,
                        "Unformatted file structure has been corrupted on unit "
                        "%d, near byte %jd",
                        unit.number, intmax_t(unit.file.tell()));
}

static std::optional<int64_t> readMarker(Unit &unit) {
  char bytes[8];
  size_t count = getMarkerBytes();
  if (unit.file.read(bytes, count) < count)
    return std::nullopt;
  if (unit.swapsBytes)
    std::reverse(bytes, bytes + count);
  return Scalar{getNumericType(Category::Integer, count), bytes}.getInteger();
}

/// The length that a marker gives, whose partner lies in `direction` of
/// `position`. Flang's runtime writes a record of 2 to 4 GB whole, with
/// unsigned markers. The partner tells that from a subrecord.
static int64_t getLength(Unit &unit, int64_t marker, int64_t position,
                         int direction) {
  if (marker >= 0 || !unit.file.isSeekable())
    return std::abs(marker);
  int64_t resume = unit.file.tell(), whole = uint32_t(marker);
  auto getPartner = [&](int64_t length) {
    int64_t at = position + direction * (length + getMarkerBytes());
    unit.file.seek(std::max<int64_t>(at, 0));
    return at < 0 ? 0 : readMarker(unit).value_or(0);
  };
  bool isWhole = unit.file.getSize() > whole &&
                 std::abs(getPartner(-marker)) != -marker &&
                 getPartner(whole) == marker;
  unit.file.seek(resume);
  return isWhole ? whole : -marker;
}

/// No subrecord has 2**31 bytes, for which a signed and an unsigned marker
/// agree.
static bool isOfSubrecord(int64_t marker, int64_t length) {
  return marker < 0 && length <= INT32_MAX;
}

static bool givesLength(std::optional<int64_t> marker, int64_t length) {
  return marker && (std::abs(*marker) == length || uint32_t(*marker) == length);
}

static void writeMarker(Unit &unit, int64_t position, int64_t length) {
  char bytes[8];
  size_t count = getMarkerBytes();
  Scalar{getNumericType(Category::Integer, count), bytes}.setInteger(length);
  if (unit.swapsBytes)
    std::reverse(bytes, bytes + count);
  unit.file.patch(position, bytes, count);
}

static void leaveRoomForMarker(Unit &unit) {
  constexpr char zeros[8] = {};
  unit.file.write(zeros, getMarkerBytes());
}

bool UnformattedTransfer::startReadingSubrecord() {
  int64_t position = unit->file.tell();
  std::optional<int64_t> marker = readMarker(*unit);
  if (!marker && record->isFirst && unit->file.tell() == position)
    return checkFile(*unit) && unit->failAtEndOfFile(*this);
  if (!marker)
    return failAtBadRecord(*this, *unit);
  int64_t length = getLength(*unit, *marker, position, +1);
  record->goesOn = isOfSubrecord(*marker, length);
  record->leftInSubrecord = record->subrecordBytes = length;
  return record->isInRecord = true;
}

bool UnformattedTransfer::finishReadingSubrecord() {
  record->isInRecord = record->isFirst = false;
  unit->file.skip(record->leftInSubrecord);
  return givesLength(readMarker(*unit), record->subrecordBytes) ||
         failAtBadRecord(*this, *unit);
}

void UnformattedTransfer::startWritingSubrecord() {
  record->markerPosition = unit->file.tell();
  record->leftInSubrecord = getSettings().subrecordBytes;
  record->isInRecord = true;
  unit->file.setHolding(true);
  leaveRoomForMarker(*unit);
}

void UnformattedTransfer::finishWritingSubrecord(bool goesOn) {
  int64_t end = unit->file.tell();
  int64_t length = end - record->markerPosition - getMarkerBytes();
  leaveRoomForMarker(*unit);
  writeMarker(*unit, end, record->isFirst ? length : -length);
  writeMarker(*unit, record->markerPosition, goesOn ? -length : length);
  unit->file.setHolding(false);
  record->isInRecord = record->isFirst = false;
}

void UnformattedTransfer::begin() {
  Transfer::begin();
  if (!isOk())
    return;
  if (parent) {
    record = static_cast<UnformattedTransfer *>(parent)->record;
  } else if (unit->access == Access::Sequential && isInput) {
    startReadingSubrecord();
  } else if (unit->access == Access::Sequential) {
    record->left = unit->recordLength.value_or(INT64_MAX);
    startWritingSubrecord();
  } else if (unit->access == Access::Direct && unit->seekRecord(*this)) {
    record->left = *unit->recordLength;
    char first;
    if (isInput && unit->file.read(&first, 1) == 0) {
      checkFile(*unit) && unit->failAtMissingRecord(*this);
      return;
    }
    record->isInRecord = unit->seekRecord(*this);
  }
}

void UnformattedTransfer::finish() {
  if (parent || !record->isInRecord)
    return;
  if (unit->access == Access::Direct) {
    static constexpr char zeros[1024] = {};
    for (int64_t part; !isInput && record->left > 0; record->left -= part) {
      part = std::min<int64_t>(record->left, sizeof zeros);
      unit->file.write(zeros, part);
    }
    ++unit->nextRecord;
  } else if (isInput) {
    while (finishReadingSubrecord() && record->goesOn &&
           startReadingSubrecord())
      ;
  } else {
    finishWritingSubrecord(/*goesOn=*/false);
  }
}

size_t UnformattedTransfer::read(char *to, size_t count) {
  size_t done = 0;
  while (done < count) {
    if (record->left == 0 ||
        (record->leftInSubrecord == 0 && !record->goesOn)) {
      fail(Iostat::IostatRecordReadOverrun,
           "I/O past end of record on unformatted file");
      break;
    }
    if (record->leftInSubrecord == 0 &&
        !(finishReadingSubrecord() && startReadingSubrecord()))
      break;
    size_t part = std::min(
        {int64_t(count - done), record->left, record->leftInSubrecord});
    size_t got = unit->file.read(to + done, part);
    record->left -= got;
    record->leftInSubrecord -= got;
    done += got;
    if (got < part) {
      checkFile(*unit) &&
          (unit->access == Access::Stream   ? failAtEndOfFile()
           : unit->access == Access::Direct ? unit->failAtMissingRecord(*this)
                                            : failAtBadRecord(*this, *unit));
      break;
    }
  }
  return done;
}

bool UnformattedTransfer::write(const char *from, size_t count) {
  if (int64_t(count) > record->left)
    return fail(Iostat::IostatRecordWriteOverrun,
                "Write exceeds the record length %jd of unit %d",
                intmax_t(*unit->recordLength), unit->number);
  record->left -= count;
  while (count > 0) {
    if (record->leftInSubrecord == 0) {
      finishWritingSubrecord(/*goesOn=*/true);
      startWritingSubrecord();
    }
    size_t part = std::min(int64_t(count), record->leftInSubrecord);
    unit->file.write(from, part);
    record->leftInSubrecord -= part;
    from += part;
    count -= part;
  }
  return !unit->file.hasError() || checkFile(*unit);
}

/// The size of the pieces whose bytes CONVERT= reverses.
static size_t getWordBytes(const Type &type) {
  return type.category == Category::Character ? type.kind
         : type.category == Category::Complex ? type.bytes / 2
                                              : type.bytes;
}

template <typename Word>
static void swapEach(char *to, const char *from, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(Word)) {
    Word word;
    std::memcpy(&word, from + at, sizeof word);
    word = __builtin_bswap64(word) >> (64 - 8 * sizeof word);
    std::memcpy(to + at, &word, sizeof word);
  }
}

/// Copies words with their bytes reversed. `to` may be `from`.
static void swapWords(char *to, const char *from, size_t bytes,
                      size_t wordBytes) {
  if (wordBytes == 8)
    return swapEach<uint64_t>(to, from, bytes);
  if (wordBytes == 4)
    return swapEach<uint32_t>(to, from, bytes);
  if (wordBytes == 2)
    return swapEach<uint16_t>(to, from, bytes);
  if (to != from)
    std::memcpy(to, from, bytes);
  for (char *end = to + bytes; wordBytes > 1 && to < end; to += wordBytes)
    std::reverse(to, to + wordBytes);
}

/// Data that is rearranged passes through this much of the first-level cache.
static constexpr size_t stageBytes = 8192;

/// Transfers contiguous data, of words of one size.
bool UnformattedTransfer::transferBytes(char *data, size_t bytes,
                                        size_t wordBytes) {
  if (wordBytes == 1)
    return isInput ? read(data, bytes) == bytes : write(data, bytes);
  char stage[stageBytes];
  for (size_t part; bytes > 0; bytes -= part, data += part) {
    part = std::min(bytes, stageBytes);
    if (isInput) {
      size_t got = read(stage, part);
      swapWords(data, stage, got - got % wordBytes, wordBytes);
    } else {
      swapWords(stage, data, part, wordBytes);
      write(stage, part);
    }
    if (!isOk())
      return false;
  }
  return true;
}

static void copyStrided(char *to, ptrdiff_t toStride, const char *from,
                        ptrdiff_t fromStride, size_t count, size_t bytes) {
  auto copyEach = [&](auto size) {
    for (; count > 0; --count, to += toStride, from += fromStride)
      std::memcpy(to, from, size);
  };
  // A constant size needs no call.
  switch (bytes) {
  case 4:
    return copyEach(std::integral_constant<size_t, 4>());
  case 8:
    return copyEach(std::integral_constant<size_t, 8>());
  case 16:
    return copyEach(std::integral_constant<size_t, 16>());
  default:
    return copyEach(bytes);
  }
}

bool UnformattedTransfer::transferRun(const Type &type, char *address,
                                      size_t count, ptrdiff_t stride) {
  size_t bytes = type.bytes;
  size_t wordBytes = unit->swapsBytes ? getWordBytes(type) : 1;
  if (count == 1 || bytes == 0 || stride == ptrdiff_t(bytes))
    return transferBytes(address, count * bytes, wordBytes);
  char stage[stageBytes];
  for (size_t part; count > 0 && isOk(); count -= part) {
    part = std::clamp<size_t>(stageBytes / bytes, 1, count);
    if (part == 1) {
      transferBytes(address, bytes, wordBytes);
    } else if (isInput) {
      size_t got = read(stage, part * bytes) / bytes;
      swapWords(stage, stage, got * bytes, wordBytes);
      copyStrided(address, stride, stage, bytes, got, bytes);
    } else {
      copyStrided(stage, bytes, address, stride, part, bytes);
      swapWords(stage, stage, part * bytes, wordBytes);
      write(stage, part * bytes);
    }
    address += ptrdiff_t(part) * stride;
  }
  return isOk();
}

/// The length of the subrecord after one that has `left` bytes to go; zero if
/// the file cannot look ahead.
static int64_t peekAtNextLength(Unit &unit, int64_t left) {
  if (!unit.file.isSeekable())
    return 0;
  int64_t resume = unit.file.tell();
  unit.file.seek(resume + left + getMarkerBytes());
  int64_t length = std::abs(readMarker(unit).value_or(0));
  unit.file.seek(resume);
  return length;
}

/// Reads as many whole trips as the file has, and meets no end.
int64_t UnformattedTransfer::readTrips(char *to, int64_t trips,
                                       int64_t tripBytes) {
  int64_t room = std::min(record->left, record->leftInSubrecord);
  if (room < tripBytes)
    return record->goesOn &&
           room + peekAtNextLength(*unit, room) >= tripBytes &&
           int64_t(read(to, tripBytes)) == tripBytes;
  if (trips * tripBytes > room)
    trips = room / tripBytes;
  int64_t got = unit->file.read(to, trips * tripBytes);
  if (got < trips * tripBytes) {
    trips = got / tripBytes;
    unit->file.seek(unit->file.tell() - got % tripBytes);
  }
  record->left -= trips * tripBytes;
  record->leftInSubrecord -= trips * tripBytes;
  return trips;
}

static void swapTrips(const spruce::runtime::Block &block, int64_t trips) {
  const unsigned char *word = block.words;
  while (*word == *block.words)
    ++word;
  char *data = block.data;
  if (*word == 0)
    return swapWords(data, data, trips * block.tripBytes, *block.words);
  for (; trips > 0; --trips)
    for (word = block.words; *word != 0; data += *word++)
      swapWords(data, data, *word, *word);
}

int64_t UnformattedTransfer::transferBlock(const runtime::Block &block) {
  if (!start() || (unit->swapsBytes && *block.words == 0))
    return 0;
  if (!block.data)
    return std::min(block.trips, record->left / block.tripBytes);
  int64_t trips = isInput ? readTrips(block.data, block.trips, block.tripBytes)
                          : block.trips;
  if (unit->swapsBytes)
    swapTrips(block, trips);
  return isInput || write(block.data, trips * block.tripBytes) ? trips : 0;
}

void spruce::io::backspaceUnformatted(Statement &statement, Unit &unit) {
  int64_t original = unit.file.tell(), end = original;
  for (bool beganEarlier = end > 0; beganEarlier;) {
    unit.file.seek(std::max<int64_t>(end - getMarkerBytes(), 0));
    std::optional<int64_t> last = readMarker(unit), first;
    int64_t length =
        getLength(unit, last.value_or(0), end - getMarkerBytes(), -1);
    end -= length + 2 * getMarkerBytes();
    if (last && end >= 0) {
      unit.file.seek(end);
      first = readMarker(unit);
    }
    if (!givesLength(first, length)) {
      failAtBadRecord(statement, unit);
      return unit.file.seek(original);
    }
    beganEarlier = isOfSubrecord(*last, length);
  }
  unit.file.seek(end);
}
