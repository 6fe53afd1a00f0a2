//===- Pool.cpp - Memory for temporaries ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Freed blocks wait here for the next temporary of their size, so that a time
// loop neither calls malloc nor faults pages in at each step. Every object file
// that needs the pool has a weak copy of the table, and a program ends up with
// one. The code is each object's own, since it is for that object's processor.
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

extern "C" {
void free(void *);
// These two are from the Itanium C++ ABI, 3.3.6.
int __cxa_atexit(void (*function)(void *), void *argument, void *library);
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::visibility("hidden")]] extern char __dso_handle;
}

namespace {
/// Small blocks have the sizes 2^smallest to 2^counted bytes. Four of each hold
/// back less than 8 MiB, so they go uncounted.
constexpr int smallest = 12, counted = 20;
constexpr int smallSizes = counted - smallest + 1;
/// Large blocks come in four sizes for each doubling, up to 2^26 bytes.
constexpr int sizeCount = smallSizes + 4 * (26 - counted);
constexpr int blocksOfEachSize = 4;
/// With the small blocks, this makes 64 MiB.
constexpr Word maxCountedBytes = Word(56) << 20;

int getSizeClass(Word bytes) {
  if (bytes <= Word(1) << smallest)
    return 0;
  int power = 63 - __builtin_clzll(bytes - 1);
  if (power < counted)
    return power + 1 - smallest;
  int quarter = ((bytes - 1) >> (power - 2)) & 3;
  return smallSizes + 4 * (power - counted) + quarter;
}

Word getBlockBytes(int size) {
  if (size < smallSizes)
    return Word(1) << (smallest + size);
  size -= smallSizes;
  return Word(5 + size % 4) << (counted - 2 + size / 4);
}
} // namespace

/// Objects from different releases share this: a new layout needs a new name.
struct Pool {
  void *blocks[sizeCount][blocksOfEachSize];
  Word countedBytes;
  /// Whether some library, or the program, will empty it as it ends.
  Word hasOwner;
};

/// What lies before a variable that was too large for the stack. It fills a
/// cache line, so that the variable starts one.
struct Header {
  Header *older;
  Word bytes;
  Word padding[6];
};

extern "C" {
[[gnu::weak]] Pool __spruce_pool_2; // NOLINT(readability-identifier-naming)
}

namespace {
/// Adds `blocks` of a large size to the count. Returns the bytes counted then.
Word count(int size, Word blocks) {
  return __atomic_add_fetch(&__spruce_pool_2.countedBytes,
                            blocks * getBlockBytes(size), __ATOMIC_RELAXED);
}

/// Null if none of that size is waiting.
void *remove(int size) {
  for (void *&slot : __spruce_pool_2.blocks[size]) {
    if (!__atomic_load_n(&slot, __ATOMIC_RELAXED))
      continue;
    if (void *block = __atomic_exchange_n(&slot, nullptr, __ATOMIC_ACQUIRE)) {
      if (size >= smallSizes)
        count(size, -1);
      return block;
    }
  }
  return nullptr;
}

bool insert(int size, void *block) {
  for (void *&slot : __spruce_pool_2.blocks[size]) {
    void *empty = nullptr;
    if (!__atomic_load_n(&slot, __ATOMIC_RELAXED) &&
        __atomic_compare_exchange_n(&slot, &empty, block, false,
                                    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
      return true;
  }
  return false;
}

[[gnu::cold]] void drain(void *) {
  __atomic_store_n(&__spruce_pool_2.hasOwner, 0, __ATOMIC_RELAXED);
  for (int size = 0; size < sizeCount; ++size)
    while (void *block = remove(size))
      free(block);
}

/// Frees large blocks of sizes other than `wanted`, which may be left from an
/// earlier phase of the program. Returns whether the count is then in bounds.
[[gnu::cold, gnu::noinline]] bool makeRoom(int wanted) {
  for (int size = smallSizes; size < sizeCount; ++size)
    while (void *block = size == wanted ? nullptr : remove(size)) {
      free(block);
      if (count(size, 0) <= maxCountedBytes)
        return true;
    }
  return false;
}
} // namespace

extern "C" {
[[gnu::noinline, gnu::malloc]] void *__spruce_take(Word bytes) {
  if (bytes > maxCountedBytes)
    return __spruce_malloc(bytes);
  int size = getSizeClass(bytes);
  if (void *block = remove(size))
    return block;
  return __spruce_malloc(getBlockBytes(size));
}

[[gnu::noinline]] void __spruce_give(Word bytes, void *block) {
  if (bytes > maxCountedBytes)
    return free(block);
  // The C library calls this at dlclose, or else at exit.
  Word &hasOwner = __spruce_pool_2.hasOwner;
  if (!__atomic_load_n(&hasOwner, __ATOMIC_RELAXED) &&
      !__atomic_exchange_n(&hasOwner, 1, __ATOMIC_RELAXED))
    __cxa_atexit(drain, nullptr, &__dso_handle);

  int size = getSizeClass(bytes);
  bool isLarge = size >= smallSizes;
  if ((!isLarge || count(size, 1) <= maxCountedBytes || makeRoom(size)) &&
      insert(size, block))
    return;
  if (isLarge)
    count(size, -1);
  free(block);
}

/// `spare` is stack space of `spareBytes`, which serves if it is enough. The
/// caller checks for a null result.
[[gnu::always_inline]] void *__spruce_acquire(Word bytes, Word spareBytes,
                                              void *spare) {
  return bytes <= spareBytes ? spare : __spruce_take(bytes);
}

[[gnu::always_inline]] void __spruce_release(Word bytes, Word spareBytes,
                                             void *block) {
  if (bytes > spareBytes)
    __spruce_give(bytes, block);
}

[[gnu::noinline, gnu::malloc]] Header *__spruce_take_variable(Word bytes) {
  if (__builtin_add_overflow(bytes, sizeof(Header), &bytes))
    return nullptr;
  auto *header = static_cast<Header *>(__spruce_take(bytes));
  if (header)
    header->bytes = bytes;
  return header;
}

[[gnu::noinline]] void __spruce_give_variables(Header *top, Header *mark) {
  while (top != mark) {
    Header *older = top->older;
    __spruce_give(top->bytes, top);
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

/// For a variable that lasts as long as the list. `kept` starts as null.
[[gnu::always_inline]] void *__spruce_push_once(Word bytes, void **kept,
                                                Header **top) {
  if (!*kept)
    *kept = __spruce_push(bytes, 0, nullptr, top);
  return *kept;
}

/// Gives back the blocks that were pushed since `top` held `mark`.
[[gnu::always_inline]] void __spruce_pop(Header *mark, Header **top) {
  if (*top != mark)
    __spruce_give_variables(*top, mark);
  *top = mark;
}
}
