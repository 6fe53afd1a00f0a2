//===- Threads.cpp - Statements that threads share ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The entry points of libomp are those that Clang calls for a parallel region.
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

namespace {
/// libomp's `ident_t`.
struct Position {
  int reserved, flags, unused[2];
  const char *text;
};

using Body = void(void *arguments, Word thread, Word threads);

struct Region {
  Body *body;
  void *arguments;
  /// The floating-point flags of the first thread, and those that others add.
  int flags, raised;
};
} // namespace

extern "C" {
int omp_in_parallel();
int omp_get_max_threads();
int omp_get_thread_num();
int omp_get_num_threads();
int __kmpc_global_thread_num(const Position *);
void __kmpc_push_num_threads(const Position *, int thread, int count);
void __kmpc_fork_call(const Position *, int count,
                      void (*task)(int *, int *, Region *), ...);
void __kmpc_barrier(const Position *, int thread);
int fetestexcept(int flags);
int feclearexcept(int flags);
int feraiseexcept(int flags);
}

static constexpr Position unknown = {0, 2, {}, ";unknown;unknown;0;0;;"};

/// The C library drops the bits that are no flag on its processor.
static constexpr int allFlags = -1;

static void runPart(int *, int *, Region *region) {
  int thread = omp_get_thread_num();
  if (thread == 0)
    return region->body(region->arguments, 0, omp_get_num_threads());
  // The program may have cleared what this thread raised in an earlier region.
  if (int stale = fetestexcept(allFlags) & ~region->flags)
    feclearexcept(stale);
  region->body(region->arguments, thread, omp_get_num_threads());
  if (int raised = fetestexcept(allFlags) & ~region->flags)
    __atomic_fetch_or(&region->raised, raised, __ATOMIC_RELAXED);
}

/// Zero for `wanted` leaves the number to OpenMP's settings.
extern "C" Word __spruce_threads(Word wanted) {
  if (omp_in_parallel())
    return 1;
  return wanted ? wanted : omp_get_max_threads();
}

extern "C" [[gnu::noinline]] void __spruce_share(Body *body, void *arguments,
                                                 Word wanted) {
  if (__spruce_threads(wanted) == 1)
    return body(arguments, 0, 1);
  if (wanted)
    __kmpc_push_num_threads(&unknown, __kmpc_global_thread_num(&unknown),
                            wanted);
  Region region = {body, arguments, fetestexcept(allFlags), 0};
  __kmpc_fork_call(&unknown, 1, runPart, &region);
  if (region.raised)
    feraiseexcept(region.raised);
}

/// A body that runs alone may be in a team of the program's, which must not
/// wait.
extern "C" void __spruce_wait_for_threads(Word threads) {
  if (threads > 1)
    __kmpc_barrier(&unknown, __kmpc_global_thread_num(&unknown));
}
