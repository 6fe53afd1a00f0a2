//===- Argument.h - The arguments of intrinsic procedures -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// lib/Flang/Seam/Intrinsics/Library.cpp lists these procedures. Each argument
// comes as a descriptor, in that list's order, and the result of a function
// follows them. Last come the file and the line of the call.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_INTRINSICS_ARGUMENT_H
#define SPRUCE_RUNTIME_INTRINSICS_ARGUMENT_H

#include "../io/Items.h"

#include <cerrno>
#include <initializer_list>

#define SPRUCE_INTRINSIC(name)                                                 \
  extern "C" [[gnu::visibility("default")]] void __spruce_intrinsic_##name

namespace spruce::intrinsics {

/// Passed as the bare address of a descriptor, which is null if it is absent.
class Argument {
public:
  explicit operator bool() const { return descriptor && descriptor->base_addr; }
  void *getAddress() const { return descriptor->base_addr; }
  size_t getCount() const { return io::Item(*descriptor).getCount(); }
  int getKind() const { return io::Item(*descriptor).type.kind; }

  /// Of an integer or a logical, or of an array of those.
  int64_t get(size_t index = 0) const { return at(index).getInteger(); }
  std::string_view getText() const {
    return {static_cast<const char *>(getAddress()), descriptor->elem_len};
  }

  // These do nothing to an argument that is absent.

  void set(int64_t value, size_t index = 0) const {
    if (*this && index < getCount())
      at(index).setInteger(value);
  }
  void setAll(std::initializer_list<int64_t> values) const {
    size_t index = 0;
    for (int64_t value : values)
      set(value, index++);
  }
  void setReal(double value, size_t index = 0) const {
    if (!*this || index >= getCount())
      return;
    io::Scalar element = at(index);
    if (element.type.kind == 4)
      *reinterpret_cast<float *>(element.address) = value;
    else
      *reinterpret_cast<double *>(element.address) = value;
  }
  void setText(std::string_view text) const {
    if (*this)
      io::assignText(static_cast<char *>(getAddress()), descriptor->elem_len,
                     text);
  }
  /// Zero, or `errno`, by what a system call has returned.
  void setStatus(int returned) const { set(returned == 0 ? 0 : errno); }

private:
  io::Scalar at(size_t index) const {
    io::Item item(*descriptor);
    return {item.type, item.getElement(index)};
  }

  const CFI_cdesc_t *descriptor = nullptr;
};

/// A file's name for the C library: without its trailing blanks.
class Path {
public:
  explicit Path(Argument name) {
    text.append(io::trimmed(name.getText()));
    text.push('\0');
  }
  operator const char *() const { return text.data(); }

private:
  io::Buffer<char> text;
};

} // namespace spruce::intrinsics

#endif // SPRUCE_RUNTIME_INTRINSICS_ARGUMENT_H
