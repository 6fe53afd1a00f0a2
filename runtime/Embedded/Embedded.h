//===- Embedded.h - Routines that go into the user's object ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These files are compiled to LLVM bitcode, which the compiler holds and links
// into each module that calls them. So they are compiled for the user's
// processor, and an object needs no library of Spruce's. One bitcode serves all
// little-endian 64-bit targets: it may use no header, and pass only pointers
// and words.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_EMBEDDED_EMBEDDED_H
#define SPRUCE_RUNTIME_EMBEDDED_EMBEDDED_H

using Word = __INT64_TYPE__;

/// What this gives can be passed to free.
extern "C" [[gnu::malloc]] void *__spruce_malloc(Word bytes);

/// These report an error in the statement at `file` and `line`.
extern "C" [[noreturn]] void __spruce_stop(const char *file, Word line,
                                           const char *message);
extern "C" [[noreturn]] void __spruce_out_of_memory(const char *file, Word line,
                                                    const char *what,
                                                    Word bytes);

/// Follows a move of allocations into `owner`. LLVM is told that two variables
/// never share data, so it must be kept from reordering what was done under the
/// old name with what is done under the new.
extern "C" void __spruce_hand_over(void *owner);

/// A matrix in memory. Its strides count bytes.
template <typename Number>
struct Matrix {
  const char *address;
  Word rowStride, columnStride;

  const Number &at(Word row, Word column) const {
    return *reinterpret_cast<const Number *>(address + row * rowStride +
                                             column * columnStride);
  }
  Matrix from(Word row, Word column) const {
    return {reinterpret_cast<const char *>(&at(row, column)), rowStride,
            columnStride};
  }
};

/// The parameters of `c = matmul(a, b)`, where `c` is contiguous.
#define SPRUCE_MATMUL_PARAMETERS                                               \
  Word rows, Word columns, Word terms, const char *a, Word aRowStride,         \
      Word aColumnStride, const char *b, Word bRowStride, Word bColumnStride,  \
      void *c

#endif // SPRUCE_RUNTIME_EMBEDDED_EMBEDDED_H
