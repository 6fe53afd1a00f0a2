//===- Progress.cpp - What the threads of a team tell each other ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These serve doacross loops and conditional LASTPRIVATE. They use only entry
// points of libomp that a static program has too.
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int omp_get_num_threads();
int __kmpc_global_thread_num(const void *where);
int __kmpc_single(const void *where, Word thread);
void __kmpc_end_single(const void *where, Word thread);
void __kmpc_barrier(const void *where, Word thread);
void __kmpc_copyprivate(const void *where, Word thread, Word bytes, void *data,
                        void (*copy)(void *to, void *from), Word isSource);

void *calloc(__SIZE_TYPE__ count, __SIZE_TYPE__ bytes);
void free(void *block);
int sched_yield();
}
// NOLINTEND(readability-identifier-naming)

namespace {
/// libomp's note of a place in the source.
constexpr struct {
  int reserved = 0, flags = 2, unused[2] = {};
  const char *text = ";unknown;unknown;0;0;;";
} nowhere;

constexpr Word line = 64;

/// Zeroed memory that a team shares. Its data follows.
struct alignas(16) Shared {
  Word users;
  /// The bytes of data for each row of a doacross loop.
  Word pitch;

  char *getData() { return reinterpret_cast<char *>(this) + line; }
};

/// Every thread of the team calls this, and later `leave`.
Shared *share(Word rows, Word pitch) {
  int thread = __kmpc_global_thread_num(nullptr);
  Shared *shared = nullptr;
  if (__kmpc_single(&nowhere, thread)) {
    Word bytes = line + rows * pitch;
    shared = static_cast<Shared *>(calloc(1, bytes));
    if (!shared)
      __spruce_out_of_memory("OpenMP", 0, "a loop's counters", bytes);
    *shared = {omp_get_num_threads(), pitch};
    __kmpc_end_single(&nowhere, thread);
  }
  auto copy = [](void *to, void *from) {
    *static_cast<Shared **>(to) = *static_cast<Shared **>(from);
  };
  __kmpc_copyprivate(&nowhere, thread, sizeof(void *),
                     static_cast<void *>(&shared), copy, shared != nullptr);
  return shared;
}

void leave(Shared *shared) {
  if (__atomic_sub_fetch(&shared->users, 1, __ATOMIC_ACQ_REL) == 0)
    free(shared);
}

/// A row with no inner loops needs only a flag.
bool hasReached(Shared *counters, Word row, Word count) {
  char *counter = counters->getData() + row * counters->pitch;
  return counters->pitch == 1
             ? __atomic_load_n(counter, __ATOMIC_ACQUIRE)
             : __atomic_load_n(reinterpret_cast<Word *>(counter),
                               __ATOMIC_ACQUIRE) >= count;
}

[[gnu::noinline]] void spin(Shared *counters, Word row, Word count) {
  // After that many tries, the other thread may be in need of this core.
  constexpr Word patience = 2000;
  for (Word tries = 0; !hasReached(counters, row, count); ++tries)
    if (tries > patience)
      sched_yield();
}
} // namespace

extern "C" {
/// The greatest `value` of the team's threads, which all call this. None is
/// below -1.
[[gnu::noinline]] Word __spruce_team_maximum(Word value) {
  if (omp_get_num_threads() == 1)
    return value;
  Shared *shared = share(1, sizeof(Word));
  auto *above = reinterpret_cast<Word *>(shared->getData());
  __atomic_fetch_max(above, value + 1, __ATOMIC_RELAXED);
  __kmpc_barrier(&nowhere, __kmpc_global_thread_num(nullptr));
  value = *above - 1;
  leave(shared);
  return value;
}

/// Makes the counters of a doacross loop. One thread needs none.
[[gnu::noinline]] Shared *__spruce_start_progress(Word rows,
                                                  Word hasInnerLoops) {
  if (omp_get_num_threads() == 1)
    return nullptr;
  // Neighbouring rows run at once, so each has a cache line, within reason.
  constexpr Word mostLines = 1 << 16;
  return share(rows, !hasInnerLoops      ? 1
                     : rows <= mostLines ? line
                                         : sizeof(Word));
}

void __spruce_end_progress(Shared *counters) {
  if (counters)
    leave(counters);
}

/// Says that `count` inner iterations of `row` have passed their SOURCE.
void __spruce_post_progress(Shared *counters, Word row, Word count) {
  if (!counters)
    return;
  char *counter = counters->getData() + row * counters->pitch;
  if (counters->pitch == 1)
    __atomic_store_n(counter, 1, __ATOMIC_RELEASE);
  else
    __atomic_store_n(reinterpret_cast<Word *>(counter), count,
                     __ATOMIC_RELEASE);
}

void __spruce_await_progress(Shared *counters, Word row, Word count) {
  if (counters && !hasReached(counters, row, count))
    spin(counters, row, count);
}
}
