//===- File.cpp - A buffered file of bytes --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "File.h"
#include "Unit.h"

#include <cerrno>
#include <unistd.h>

using namespace spruce::io;

static constexpr size_t leastReadAhead = 2 << 10;
/// Larger writes cost a file system less for each byte. Output that someone may
/// be watching keeps the smaller buffer.
static constexpr size_t regularBufferBytes = 256 << 10;

void File::attach(int newDescriptor) {
  *this = File();
  descriptor = newDescriptor;
  fstat(descriptor, &identity);
  if (isRegular() && !isStandard())
    bufferBytes = regularBufferBytes;
  int64_t position = lseek(descriptor, 0, SEEK_CUR);
  seekable = position >= 0;
  start = descriptorPosition = seekable ? position : 0;
}

void File::detach() {
  flush();
  if (!isStandard() && close(descriptor) != 0)
    error = errno;
  std::free(buffer);
  int lastError = error;
  *this = File();
  error = lastError;
}

bool File::moveDescriptor(int64_t position) {
  if (seekable && position != descriptorPosition &&
      lseek(descriptor, position, SEEK_SET) < 0) {
    error = errno;
    return false;
  }
  descriptorPosition = position;
  return true;
}

size_t File::readAt(int64_t position, char *to, size_t count) {
  if (descriptor == STDIN_FILENO)
    flushStandardOutput();
  if (!moveDescriptor(position))
    return 0;
  ssize_t got;
  while ((got = ::read(descriptor, to, count)) < 0)
    if (errno != EINTR) {
      error = errno;
      return 0;
    }
  descriptorPosition += got;
  return got;
}

void File::writeAt(int64_t position, const char *from, size_t count) {
  if (!moveDescriptor(position))
    return;
  while (count > 0) {
    ssize_t put = ::write(descriptor, from, count);
    if (put < 0 && errno == EINTR)
      continue;
    if (put < 0) {
      error = errno;
      return;
    }
    descriptorPosition += put;
    from += put;
    count -= put;
  }
}

void File::flush() {
  if (isDirty())
    writeAt(start + dirtyBegin, buffer + dirtyBegin, dirtyEnd - dirtyBegin);
  dirtyBegin = dirtyEnd = 0;
}

void File::emptyBufferAt(int64_t position) {
  flush();
  start = position;
  length = cursor = 0;
}

void File::refresh() {
  if (seekable)
    emptyBufferAt(tell());
  else
    flush();
}

void File::releaseBuffer() {
  emptyBufferAt(tell());
  std::free(std::exchange(buffer, nullptr));
  capacity = 0;
}

void File::reserve(size_t bytes) {
  if (bytes <= capacity)
    return;
  capacity = std::max({bytes, 2 * capacity, bufferBytes});
  buffer = static_cast<char *>(reallocate(buffer, capacity));
}

void File::seek(int64_t position) {
  if (position >= start && position <= start + int64_t(length)) {
    cursor = position - start;
  } else if (seekable) {
    emptyBufferAt(position);
    readAhead = 0;
  } else {
    error = ESPIPE;
  }
}

int64_t File::getSize() {
  struct stat status;
  if (!isRegular() || fstat(descriptor, &status) != 0)
    return -1;
  return std::max<int64_t>(status.st_size, isDirty() ? start + dirtyEnd : 0);
}

/// Requires that the cursor is at the end of the buffer.
bool File::refill() {
  flush();
  // The last bytes of a pipe stay, so that BACKSPACE works on it.
  size_t kept = seekable ? 0 : std::min(length, bufferBytes / 4);
  reserve(bufferBytes);
  std::memmove(buffer, buffer + length - kept, kept);
  start += length - kept;
  readAhead = std::clamp(2 * readAhead, leastReadAhead, bufferBytes);
  size_t got =
      readAt(start + kept, buffer + kept, std::min(readAhead, capacity - kept));
  cursor = kept;
  length = kept + got;
  return got > 0;
}

size_t File::read(char *to, size_t count) {
  size_t done = 0;
  while (done < count) {
    if (cursor == length && count - done >= bufferBytes) {
      emptyBufferAt(tell());
      size_t got = readAt(start, to + done, count - done);
      if (got == 0)
        break;
      start += got;
      done += got;
      continue;
    }
    if (cursor == length && !refill())
      break;
    size_t part = std::min(count - done, length - cursor);
    std::memcpy(to + done, buffer + cursor, part);
    cursor += part;
    done += part;
  }
  return done;
}

bool File::readLine(Buffer<char> &line) {
  while (cursor < length || refill()) {
    const char *from = buffer + cursor;
    auto *end =
        static_cast<const char *>(std::memchr(from, '\n', length - cursor));
    size_t part = end ? end - from : length - cursor;
    line.append(from, part);
    cursor += part + (end != nullptr);
    if (end)
      return true;
  }
  return false;
}

void File::skip(int64_t count) {
  if (seekable)
    return seek(tell() + count);
  while (count > 0 && (cursor < length || refill())) {
    size_t part = std::min<size_t>(count, length - cursor);
    cursor += part;
    count -= part;
  }
}

void File::writeSlowly(const char *from, size_t count) {
  if (count == 0)
    return;
  if (!holding && cursor + count > bufferBytes)
    emptyBufferAt(tell());
  if (!holding && count >= bufferBytes) {
    writeAt(start, from, count);
    start += count;
    return;
  }
  reserve(cursor + count);
  std::memcpy(buffer + cursor, from, count);
  dirtyBegin = isDirty() ? std::min(dirtyBegin, cursor) : cursor;
  cursor += count;
  dirtyEnd = std::max(dirtyEnd, cursor);
  length = std::max(length, cursor);
}

void File::setHolding(bool hold) {
  holding = hold && !seekable;
  if (holding && cursor > bufferBytes / 2)
    emptyBufferAt(tell());
}

void File::patch(int64_t position, const char *from, size_t count) {
  int64_t resume = tell();
  seek(position);
  write(from, count);
  seek(resume);
}

void File::truncate() {
  // Other processes may share a standard stream, and append to it.
  if (!isRegular() || isStandard() || getSize() <= tell())
    return;
  emptyBufferAt(tell());
  if (ftruncate(descriptor, start) != 0)
    error = errno;
}
