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
void free(void *);
char *getenv(const char *);
// As words, these are extended as every 64-bit ABI wants.
int mallopt(Word, Word);

/// As malloc, but a large block starts a cache line, so that no vector access
/// from its start straddles two.
[[gnu::noinline]] void *__spruce_malloc(Word bytes) {
  constexpr Word line = 64, smallestAligned = 2048;
  void *block = malloc(bytes);
  if (bytes < smallestAligned || reinterpret_cast<Word>(block) % line == 0)
    return block;
  // malloc comes first because glibc's aligned_alloc cannot reuse a block that
  // it gave out before, and would let the heap grow without bound.
  free(block);
  return aligned_alloc(line, (bytes + line - 1) / line * line);
}

/// By default glibc gives large freed blocks back to the kernel, and a time
/// loop then faults their pages in again at every step.
[[gnu::noinline]] void __spruce_keep_freed_memory() {
  constexpr Word trimThreshold = -1, mmapThreshold = -3;
  if (getenv("GLIBC_TUNABLES") || getenv("MALLOC_TRIM_THRESHOLD_") ||
      getenv("MALLOC_MMAP_THRESHOLD_"))
    return;
  mallopt(mmapThreshold, 32 << 20);
  mallopt(trimThreshold, 256 << 20);
}
}
