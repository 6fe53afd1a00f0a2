//===- Heap.cpp - Getting the most from the C allocator -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

extern "C" {
void *malloc(__SIZE_TYPE__);
// NOLINTNEXTLINE(readability-identifier-naming)
void *aligned_alloc(__SIZE_TYPE__, __SIZE_TYPE__);
void *realloc(void *, __SIZE_TYPE__);
void free(void *);
}

namespace {
constexpr Word line = 64;

Word getOffset(void *block, Word unit) {
  return reinterpret_cast<Word>(block) % unit;
}

void *allocateAligned(Word bytes) {
  return aligned_alloc(line, (bytes + line - 1) / line * line);
}

/// Exchanges a large block for one that is likely to start a line. glibc's
/// aligned_alloc would cache the scraps on either side, and the heap could then
/// not shrink past them. A filler too large for that cache leaves no trace.
void *shift(void *block, Word bytes) {
  constexpr Word page = 4096, header = 16, uncached = 2048;
  // A block with its own mapping lies just past a header, and so would another.
  bool isMapped = getOffset(block, page) == header;
  void *filler = realloc(block, uncached - getOffset(block, line) - header / 2);
  void *shifted = isMapped ? allocateAligned(bytes) : malloc(bytes);
  free(filler ? filler : block);
  return shifted;
}
} // namespace

extern "C" {
/// As malloc, but a large block starts a cache line, so that no vector access
/// from its start straddles two.
[[gnu::noinline]] void *__spruce_malloc(Word bytes) {
  constexpr Word smallestAligned = 2048, smallestShifted = 1 << 20;
  void *block = malloc(bytes);
  if (bytes >= smallestShifted && getOffset(block, line) != 0)
    block = shift(block, bytes);
  if (bytes < smallestAligned || getOffset(block, line) == 0)
    return block;
  // malloc comes first because glibc's aligned_alloc cannot reuse a block that
  // it gave out before, and would let the heap grow without bound.
  free(block);
  return allocateAligned(bytes);
}

/// At first glibc gives large freed blocks back to the kernel, and a time loop
/// then faults their pages in again at every step. Once it has seen a block
/// freed, it keeps those up to that size, and twice as much at the top of its
/// heap (mallopt(3), M_MMAP_THRESHOLD). Limits set by the user stay as they
/// are.
[[gnu::noinline]] void __spruce_keep_freed_memory() {
  void *volatile block = malloc(16 << 20);
  free(block);
}
}
