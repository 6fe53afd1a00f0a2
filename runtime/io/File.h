//===- File.h - A buffered file of bytes ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_FILE_H
#define SPRUCE_RUNTIME_IO_FILE_H

#include "Buffer.h"

#include <sys/stat.h>

namespace spruce::io {

/// A failed operation does as little as it can, and leaves its `errno` for
/// takeError().
class File {
public:
  void attach(int descriptor);
  /// Flushes, frees the buffer, and closes the descriptor unless it is one of
  /// the three standard ones.
  void detach();

  int getDescriptor() const { return descriptor; }
  bool isStandard() const { return descriptor <= 2; }
  bool isRegular() const { return S_ISREG(identity.st_mode); }
  bool isSeekable() const { return seekable; }
  bool isSameFile(const struct stat &other) const {
    return descriptor >= 0 && identity.st_dev == other.st_dev &&
           identity.st_ino == other.st_ino;
  }
  int takeError() { return std::exchange(error, 0); }
  bool hasError() const { return error != 0; }

  int64_t tell() const { return start + cursor; }
  /// A file that is not seekable can move only within its buffer.
  void seek(int64_t position);
  /// -1 if the file has no size.
  int64_t getSize();

  /// Reads fewer than `count` bytes only at the end of the file.
  size_t read(char *to, size_t count);
  /// Appends the bytes before the next newline, and skips that. Returns false
  /// if the file ends first.
  bool readLine(Buffer<char> &line);
  void skip(int64_t count);
  void write(const char *from, size_t count) {
    if (count > capacity - cursor || cursor != dirtyEnd || !isDirty())
      return writeSlowly(from, count);
    std::memcpy(buffer + cursor, from, count);
    dirtyEnd = cursor += count;
    length = std::max(length, cursor);
  }
  /// Replaces bytes that were written, and keeps the position.
  void patch(int64_t position, const char *from, size_t count);
  /// While set, what is written to a file that is not seekable stays in the
  /// buffer, where it can be patched.
  void setHolding(bool hold);

  void flush();
  /// Flushes, and forgets what was read ahead, which others may have changed.
  void refresh();
  /// Frees the buffer, which is allocated again if it is needed.
  void releaseBuffer();
  /// Makes the position the end of the file.
  void truncate();

private:
  bool isDirty() const { return dirtyEnd > dirtyBegin; }
  void writeSlowly(const char *from, size_t count);
  void emptyBufferAt(int64_t position);
  void reserve(size_t bytes);
  bool refill();
  bool moveDescriptor(int64_t position);
  size_t readAt(int64_t position, char *to, size_t count);
  void writeAt(int64_t position, const char *from, size_t count);

  int descriptor = -1, error = 0;
  struct stat identity = {};
  bool seekable = false, holding = false;
  int64_t descriptorPosition = 0;
  /// The buffer has `length` bytes of the file, from position `start`.
  char *buffer = nullptr;
  int64_t start = 0;
  size_t capacity = 0, length = 0, cursor = 0, dirtyBegin = 0, dirtyEnd = 0;
  /// The usual capacity. Longer transfers bypass the buffer.
  size_t bufferBytes = 64 << 10;
  /// Small after a jump, and doubled by each read that follows on.
  size_t readAhead = 0;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_FILE_H
