//===- Records.cpp - The records of formatted files -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Records.h"
#include "Unit.h"

using namespace spruce::io;

bool Records::put(Statement &statement, std::string_view more) {
  size_t room = limit - std::min(limit, getColumn());
  size_t count = std::min(more.size(), room);
  if (count > 0 || getColumn() <= limit) {
    if (position > text.size())
      text.repeat(' ', position - text.size());
    text.resize(std::max(text.size(), position + count));
    std::copy_n(more.data(), count, text.data() + position);
    for (size_t at = position; at < std::min(position + count, codes.size());
         ++at)
      codes[at] = 0;
    position += count;
  }
  return count == more.size() ||
         statement.fail(Iostat::IostatRecordWriteOverrun,
                        "End of record: output exceeds its %zu characters",
                        limit);
}

bool Records::putBlanks(Statement &statement, size_t count) {
  constexpr std::string_view blanks = "                                ";
  for (size_t part; count > 0; count -= part)
    if (!put(statement, {blanks.data(), part = std::min(count, blanks.size())}))
      return false;
  return true;
}

void Records::setCode(size_t at, char32_t code) {
  text[at] = code > 0xff ? '?' : char(code);
  if (code <= 0xff)
    return;
  if (at >= codes.size())
    codes.repeat(0, at + 1 - codes.size());
  codes[at] = code;
}

bool Records::putCode(Statement &statement, char32_t code) {
  if (!put(statement, "?"))
    return false;
  setCode(position - 1, code);
  return true;
}

bool Records::putString(Statement &statement, const Scalar &string,
                        size_t first, size_t last) {
  if (string.type.kind == 1)
    return put(statement, {string.address + first, last - first});
  for (; first < last; ++first)
    if (!putCode(statement, string.getCharacter(first)))
      return false;
  return true;
}

void Records::startOutputRecord() {
  text.clear();
  codes.clear();
  position = leftLimit = committed = 0;
}

InternalRecords::InternalRecords(const Item &variable) : variable(variable) {
  limit = variable.type.bytes / variable.type.kind;
}

bool InternalRecords::read(Statement &statement) {
  if (next == variable.getCount() || limit == 0)
    return statement.failAtEndOfFile();
  Scalar record{variable.type, variable.getElement(next++)};
  input = {record.address, limit};
  if (record.type.kind > 1) {
    text.resize(limit);
    codes.clear();
    for (size_t at = 0; at < limit; ++at)
      setCode(at, record.getCharacter(at));
    input = text.text();
  }
  return loaded = true;
}

bool InternalRecords::advance(Statement &statement) {
  if (next == variable.getCount())
    return statement.fail(Iostat::IostatInternalWriteOverrun,
                          "End of file: output exceeds the internal file");
  Scalar record{variable.type, variable.getElement(next++)};
  input = text.text();
  if (record.type.kind == 1)
    assignText(record.address, limit, input);
  else
    for (size_t at = 0; at < limit; ++at)
      record.setCharacter(at, at < input.size() ? getCode(at) : ' ');
  startOutputRecord();
  return true;
}

static size_t encodeUTF8(char32_t code, char *bytes) {
  size_t count = 1;
  if (code >= 0x80)
    for (count = 2; count < 7 && code >> (5 * count + 1); ++count)
      ;
  for (size_t i = count - 1; i > 0; --i, code >>= 6)
    bytes[i] = char(0x80 | (code & 0x3f));
  bytes[0] = char(count == 1 ? code : code | 0xff00 >> count);
  return count;
}

/// A byte that starts no sequence stands for itself.
void FileRecords::decode() {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); ++count) {
    char32_t code = uint8_t(text[at++]);
    size_t more = code < 0xc0 ? 0 : __builtin_clz(~(code << 24)) - 1;
    auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
    if (more > 0 && at + more <= text.size() &&
        std::all_of(&text[at], &text[at] + more, continues))
      for (code &= 0x3f >> more; more > 0; --more)
        code = code << 6 | (text[at++] & 0x3f);
    setCode(count, code);
  }
  decoded = count < text.size();
  text.resize(count);
}

bool FileRecords::readFixed(Statement &statement) {
  if (!unit.seekRecord(statement))
    return false;
  text.resize(*unit.recordLength);
  text.resize(unit.file.read(text.data(), text.size()));
  if (!statement.checkFile(unit))
    return false;
  if (text.empty())
    return unit.failAtMissingRecord(statement);
  ++unit.nextRecord;
  return true;
}

bool FileRecords::read(Statement &statement) {
  text.clear();
  codes.clear();
  decoded = incomplete = false;
  if (unit.access == Access::Direct) {
    if (!readFixed(statement))
      return false;
  } else {
    int64_t start = unit.file.tell();
    incomplete = !unit.file.readLine(text);
    if (!statement.checkFile(unit))
      return false;
    if (incomplete && text.empty())
      return unit.failAtEndOfFile(statement);
    recordStart = start;
    recordEnd = unit.file.tell();
    if (!incomplete && !text.empty() && text.back() == '\r')
      text.resize(text.size() - 1);
  }
  if (unit.encoding == Encoding::UTF8)
    decode();
  input = text.text();
  return loaded = true;
}

/// A file of bytes gets UTF-8 for the characters that it cannot hold.
void FileRecords::writeText(size_t count) {
  input = text.text();
  if (unit.encoding == Encoding::Default && codes.empty())
    return unit.file.write(text.data(), count);
  char32_t firstEncoded = unit.encoding == Encoding::UTF8 ? 0x80 : 0x100;
  for (size_t at = 0; at < count; ++at) {
    char32_t code = getCode(at);
    char bytes[8] = {char(code)};
    unit.file.write(bytes, code < firstEncoded ? 1 : encodeUTF8(code, bytes));
  }
}

bool FileRecords::advance(Statement &statement) {
  if (unit.access != Access::Direct) {
    text.push('\n');
    writeText(text.size());
  } else if (unit.seekRecord(statement)) {
    int64_t end = unit.file.tell() + *unit.recordLength;
    text.repeat(' ', limit - text.size());
    // Blanks give way to the extra bytes of encoded characters.
    size_t used = trimmed(text.text()).size();
    writeText(used);
    if (unit.file.tell() > end)
      statement.fail(Iostat::IostatRecordWriteOverrun,
                     "End of record: output exceeds its %zu bytes", limit);
    else
      unit.file.write(text.data() + used, end - unit.file.tell());
    ++unit.nextRecord;
  }
  startOutputRecord();
  partlyWritten = false;
  return statement.checkFile(unit) && statement.isOk();
}

void FileRecords::commit() {
  position = std::min(position, limit - committed);
  if (position > text.size())
    text.repeat(' ', position - text.size());
  writeText(position);
  text.dropFront(position);
  codes.dropFront(position);
  committed += position;
  position = leftLimit = 0;
  partlyWritten = true;
}

int64_t FileRecords::getFilePosition() const {
  if (!loaded)
    return unit.file.tell();
  size_t count = std::min(position, input.size());
  if (!decoded)
    return recordStart + count;
  int64_t result = recordStart;
  char bytes[8];
  for (size_t at = 0; at < count; ++at)
    result += encodeUTF8(getCode(at), bytes);
  return result;
}

bool FileRecords::moveWithinRecord(int64_t filePosition) {
  if (!loaded || decoded || filePosition < recordStart ||
      filePosition >= recordStart + int64_t(input.size()))
    return false;
  position = filePosition - recordStart;
  return true;
}

void FileRecords::leave() {
  if (loaded)
    unit.file.seek(getFilePosition());
  else if (partlyWritten)
    writeText(text.size());
  loaded = partlyWritten = false;
  recordEnd = -1;
  startOutputRecord();
}

void FileRecords::turnToOutput() {
  if (partlyWritten)
    return;
  size_t column = loaded ? std::min(position, input.size()) : 0;
  leave();
  committed = column;
}

void FileRecords::backspace() {
  File &file = unit.file;
  skip();
  if (file.tell() == std::exchange(recordEnd, -1))
    return file.seek(recordStart);
  // The last byte belongs to the record, whether or not it is a newline.
  int64_t end = std::max<int64_t>(file.tell() - 1, 0);
  while (end > 0 && !file.hasError()) {
    char block[512];
    int64_t start = std::max<int64_t>(end - sizeof block, 0);
    file.seek(start);
    size_t count = file.read(block, end - start);
    if (auto *newline = static_cast<char *>(memrchr(block, '\n', count)))
      return file.seek(start + (newline - block) + 1);
    end = start;
  }
  file.seek(0);
}

void FileRecords::reset() {
  loaded = false;
  leave();
  text.release();
  codes.release();
}
