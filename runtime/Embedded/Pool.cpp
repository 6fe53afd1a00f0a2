//===- Pool.cpp - Memory for temporaries ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Freed blocks wait here for the next temporary of their size, so that a time
// loop neither calls malloc nor faults pages in at each step. Every object file
// that needs the pool has a weak copy, and a program ends up with one.
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

extern "C" void free(void *);

namespace {
/// Blocks have the sizes 2^smallest to 2^largest bytes. Larger ones are not
/// kept.
constexpr int smallest = 12, largest = 28;
constexpr int blocksOfEachSize = 4;
/// Blocks below 2^counted bytes hold back 4 MiB at most, and go uncounted.
constexpr int counted = 20;
constexpr Word maxHeldBytes = Word(1) << 29;

int getSizeClass(Word bytes) {
  return bytes <= Word(1) << smallest ? smallest
                                      : 64 - __builtin_clzll(bytes - 1);
}
} // namespace

/// Objects from different releases share this: a new layout needs a new name.
struct Pool {
  void *blocks[largest - smallest + 1][blocksOfEachSize];
  Word heldBytes;
};

/// What lies before a variable that was too large for the stack. It fills a
/// cache line, so that the variable starts one.
struct Header {
  Header *older;
  Word bytes;
  Word padding[6];
};

extern "C" {
[[gnu::weak]] Pool __spruce_pool_1; // NOLINT(readability-identifier-naming)

[[gnu::weak, gnu::malloc]] void *__spruce_take_1(Word bytes) {
  if (bytes > Word(1) << largest)
    return __spruce_malloc(bytes);
  int size = getSizeClass(bytes);
  for (void *&slot : __spruce_pool_1.blocks[size - smallest]) {
    if (!__atomic_load_n(&slot, __ATOMIC_RELAXED))
      continue;
    if (void *block = __atomic_exchange_n(&slot, nullptr, __ATOMIC_ACQUIRE)) {
      if (size >= counted)
        __atomic_sub_fetch(&__spruce_pool_1.heldBytes, Word(1) << size,
                           __ATOMIC_RELAXED);
      return block;
    }
  }
  return __spruce_malloc(Word(1) << size);
}

[[gnu::weak]] void __spruce_give_1(Word bytes, void *block) {
  if (bytes > Word(1) << largest)
    return free(block);
  int size = getSizeClass(bytes);
  Word share = size >= counted ? Word(1) << size : 0;
  if (!share || __atomic_add_fetch(&__spruce_pool_1.heldBytes, share,
                                   __ATOMIC_RELAXED) <= maxHeldBytes)
    for (void *&slot : __spruce_pool_1.blocks[size - smallest]) {
      void *empty = nullptr;
      if (!__atomic_load_n(&slot, __ATOMIC_RELAXED) &&
          __atomic_compare_exchange_n(&slot, &empty, block, false,
                                      __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        return;
    }
  __atomic_sub_fetch(&__spruce_pool_1.heldBytes, share, __ATOMIC_RELAXED);
  free(block);
}

/// `spare` is stack space of `spareBytes`, which serves if it is enough. The
/// caller checks for a null result.
[[gnu::always_inline]] void *__spruce_acquire(Word bytes, Word spareBytes,
                                              void *spare) {
  return bytes <= spareBytes ? spare : __spruce_take_1(bytes);
}

[[gnu::always_inline]] void __spruce_release(Word bytes, Word spareBytes,
                                             void *block) {
  if (bytes > spareBytes)
    __spruce_give_1(bytes, block);
}

[[gnu::noinline, gnu::malloc]] Header *__spruce_take_variable(Word bytes) {
  if (__builtin_add_overflow(bytes, sizeof(Header), &bytes))
    return nullptr;
  auto *header = static_cast<Header *>(__spruce_take_1(bytes));
  if (header)
    header->bytes = bytes;
  return header;
}

[[gnu::noinline]] void __spruce_give_variables(Header *top, Header *mark) {
  while (top != mark) {
    Header *older = top->older;
    __spruce_give_1(top->bytes, top);
    top = older;
  }
}

/// As `__spruce_acquire`, but the block joins the list that `top` starts.
[[gnu::always_inline]] void *__spruce_push(Word bytes, Word spareBytes,
                                           void *spare, Header **top) {
  if (bytes <= spareBytes)
    return spare;
  Header *header = __spruce_take_variable(bytes);
  if (!header)
    return nullptr;
  header->older = *top;
  *top = header;
  return header + 1;
}

/// Gives back the blocks that were pushed since `top` held `mark`.
[[gnu::always_inline]] void __spruce_pop(Header *mark, Header **top) {
  if (*top != mark)
    __spruce_give_variables(*top, mark);
  *top = mark;
}
}
