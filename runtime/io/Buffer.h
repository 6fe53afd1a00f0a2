//===- Buffer.h - Memory without the C++ library --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fortran programs are linked without libstdc++, so the I/O library has no
// `new` and no standard container.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_BUFFER_H
#define SPRUCE_RUNTIME_IO_BUFFER_H

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>

// Tables of abstract classes name this, but nothing calls it.
asm(".weak __cxa_pure_virtual");

namespace spruce::io {

/// Like realloc, but ends the program if there is no memory.
void *reallocate(void *memory, size_t bytes);

template <typename T, typename... Arguments>
T *create(Arguments &&...arguments) {
  return ::new (reallocate(nullptr, sizeof(T)))
      T(std::forward<Arguments>(arguments)...);
}

/// A vector of plain data, whose first elements need no allocation.
template <typename T, size_t InlineCount = 128>
class Buffer {
public:
  Buffer() {}
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() { release(); }

  T *data() { return elements; }
  const T *data() const { return elements; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  T &operator[](size_t index) { return elements[index]; }
  const T &operator[](size_t index) const { return elements[index]; }
  T &back() { return elements[count - 1]; }
  std::string_view text() const { return {elements, count}; }

  void clear() { count = 0; }
  /// New elements are undefined.
  void resize(size_t newCount) {
    if (newCount > capacity)
      grow(newCount);
    count = newCount;
  }
  void push(T element) {
    resize(count + 1);
    back() = element;
  }
  void append(const T *source, size_t more) {
    resize(count + more);
    std::copy_n(source, more, elements + count - more);
  }
  void append(std::string_view text) { append(text.data(), text.size()); }
  void repeat(T element, size_t times) {
    resize(count + times);
    std::fill_n(elements + count - times, times, element);
  }
  void dropFront(size_t fewer) {
    fewer = std::min(fewer, count);
    std::copy(elements + fewer, elements + count, elements);
    count -= fewer;
  }
  /// Empties the buffer and frees its memory.
  void release() {
    if (elements != storage)
      std::free(elements);
    elements = storage;
    capacity = InlineCount;
    count = 0;
  }

private:
  void grow(size_t needed) {
    capacity = std::max(needed, 2 * capacity);
    bool wasInline = elements == storage;
    elements = static_cast<T *>(
        reallocate(wasInline ? nullptr : elements, capacity * sizeof(T)));
    if (wasInline)
      std::copy_n(storage, count, elements);
  }

  T *elements = storage;
  size_t count = 0, capacity = InlineCount;
  T storage[InlineCount];
};

// Unlike those of <cctype>, these do not depend on the locale.
inline bool isDigit(int c) { return c >= '0' && c <= '9'; }
inline bool isBlank(int c) { return c == ' ' || c == '\t' || c == '\r'; }
inline int toUpper(int c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; }
inline bool isLetter(int c) { return toUpper(c) >= 'A' && toUpper(c) <= 'Z'; }

inline bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return toUpper(x) == toUpper(y); });
}

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && text.back() == ' ')
    text.remove_suffix(1);
  return text;
}

/// Fortran's assignment of a string.
inline void assignText(char *to, size_t length, std::string_view text) {
  size_t copied = std::min(length, text.size());
  std::fill(std::copy_n(text.data(), copied, to), to + length, ' ');
}

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_BUFFER_H
