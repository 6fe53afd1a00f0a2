//===- Unformatted.cpp - Unformatted transfers ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Unformatted.h"
#include "Unit.h"

using namespace spruce::io;

static constexpr int64_t markerBytes = sizeof(int32_t);

static bool failAtBadRecord(Statement &statement, Unit &unit) {
  return statement.checkFile(unit) &&
         statement.fail(Iostat::IostatBadUnformattedRecord,
                        "Unformatted file structure has been corrupted on unit "
                        "%d, near byte %jd",
                        unit.number, intmax_t(unit.file.tell()));
}

static std::optional<int64_t> readMarker(Unit &unit) {
  uint32_t marker;
  if (unit.file.read(reinterpret_cast<char *>(&marker), markerBytes) <
      markerBytes)
    return std::nullopt;
  return int32_t(unit.swapsBytes ? __builtin_bswap32(marker) : marker);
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
    int64_t at = position + direction * (length + markerBytes);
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
  uint32_t marker = unit.swapsBytes ? __builtin_bswap32(length) : length;
  unit.file.patch(position, reinterpret_cast<char *>(&marker), markerBytes);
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
  unit->file.write("\0\0\0", markerBytes);
}

void UnformattedTransfer::finishWritingSubrecord(bool goesOn) {
  int64_t end = unit->file.tell();
  int64_t length = end - record->markerPosition - markerBytes;
  unit->file.write("\0\0\0", markerBytes);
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

bool UnformattedTransfer::read(char *to, size_t count) {
  while (count > 0) {
    if (record->left == 0 || (record->leftInSubrecord == 0 && !record->goesOn))
      return fail(Iostat::IostatRecordReadOverrun,
                  "I/O past end of record on unformatted file");
    if (record->leftInSubrecord == 0 &&
        !(finishReadingSubrecord() && startReadingSubrecord()))
      return false;
    size_t part =
        std::min({int64_t(count), record->left, record->leftInSubrecord});
    size_t got = unit->file.read(to, part);
    record->left -= got;
    record->leftInSubrecord -= got;
    if (got < part)
      return checkFile(*unit) &&
             (unit->access == Access::Stream ? failAtEndOfFile()
              : unit->access == Access::Direct
                  ? unit->failAtMissingRecord(*this)
                  : failAtBadRecord(*this, *unit));
    to += part;
    count -= part;
  }
  return true;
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

static void swapWords(char *data, size_t bytes, size_t wordBytes) {
  for (char *end = data + bytes; data < end; data += wordBytes)
    std::reverse(data, data + wordBytes);
}

bool UnformattedTransfer::transferRun(const Type &type, char *address,
                                      size_t count, ptrdiff_t stride) {
  size_t wordBytes = unit->swapsBytes ? getWordBytes(type) : 1;
  if (wordBytes == 1 && (count == 1 || stride == ptrdiff_t(type.bytes)))
    return isInput ? read(address, count * type.bytes)
                   : write(address, count * type.bytes);
  Buffer<char> swapped;
  for (; count > 0; --count, address += stride) {
    char *data = address;
    if (isInput && !read(address, type.bytes))
      return false;
    if (wordBytes > 1) {
      if (!isInput) {
        swapped.clear();
        swapped.append(address, type.bytes);
        data = swapped.data();
      }
      swapWords(data, type.bytes, wordBytes);
    }
    if (!isInput && !write(data, type.bytes))
      return false;
  }
  return true;
}

void spruce::io::backspaceUnformatted(Statement &statement, Unit &unit) {
  int64_t original = unit.file.tell(), end = original;
  for (bool beganEarlier = end > 0; beganEarlier;) {
    unit.file.seek(std::max<int64_t>(end - markerBytes, 0));
    std::optional<int64_t> last = readMarker(unit), first;
    int64_t length = getLength(unit, last.value_or(0), end - markerBytes, -1);
    end -= length + 2 * markerBytes;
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
