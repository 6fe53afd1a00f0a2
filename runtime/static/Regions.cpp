//===- Regions.cpp - Teams of threads, and how they synchronize -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Gomp.h"

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <utility>

using namespace spruce::gomp;

static thread_local Member outsideRegions;
static thread_local Member *member;
/// Set in a thread that libgomp has started.
static thread_local bool isWorker;
/// The clauses of the next region.
static thread_local unsigned wantedThreads, wantedBinding, wantedTeams,
    wantedLimit;

Member &spruce::gomp::getMember() { return member ? *member : outsideRegions; }

void *spruce::gomp::allocate(size_t bytes) {
  void *memory = std::calloc(1, bytes);
  if (!memory) {
    std::fputs("Fortran runtime error: OpenMP has run out of memory\n", stderr);
    std::exit(2);
  }
  return memory;
}

void spruce::gomp::refuse(const char *construct) {
  std::fprintf(stderr,
               "Fortran runtime error: OpenMP's %s needs a program that is "
               "linked without -static\n",
               construct);
  std::exit(2);
}

namespace {
/// Compiled code gathers a region's variables, and passes at most two pointers.
struct Region {
  using Body = void(int32_t *thread, int32_t *number, void *, void *);
  Body *body;
  void *arguments[2] = {};
  void *broadcast = nullptr;

  Region(Body *body, int count, va_list given) : body(body) {
    for (int at = 0; at < count && at < 2; ++at)
      arguments[at] = va_arg(given, void *);
  }

  static void run(void *data) {
    auto &region = *static_cast<Region *>(data);
    Member own;
    own.broadcast = &region.broadcast;
    Member *outer = std::exchange(member, &own);
    int32_t thread = 0, number = omp_get_thread_num();
    isWorker |= number != 0;
    region.body(&thread, &number, region.arguments[0], region.arguments[1]);
    member = outer;
  }
};

struct Threadprivate {
  size_t index;
  /// The value that each thread's copy starts with follows.
  char *getImage() { return reinterpret_cast<char *>(this + 1); }
};
} // namespace

/// From libomp's numbers for what CANCEL names to libgomp's bits.
static int toConstruct(int32_t kind) { return 1 << (kind - 1); }

/// Returns whether the region is cancelled. The thread that cancels it must
/// stay out of libgomp's barrier, which would otherwise open as if nothing had
/// happened.
static bool waitUnlessCancelled() {
  constexpr int32_t parallelKind = 1;
  return GOMP_cancellation_point(toConstruct(parallelKind)) ||
         GOMP_barrier_cancel();
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
/// Compiled code only passes this number back.
int32_t __kmpc_global_thread_num(Place) { return 0; }

void __kmpc_push_num_threads(Place, int32_t, int32_t count) {
  wantedThreads = count;
}
void __kmpc_push_proc_bind(Place, int32_t, int32_t policy) {
  wantedBinding = policy;
}
void __kmpc_fork_call(Place, int32_t count, Region::Body *body, ...) {
  va_list given;
  va_start(given, body);
  Region region(body, count, given);
  va_end(given);
  GOMP_parallel(Region::run, &region, std::exchange(wantedThreads, 0),
                std::exchange(wantedBinding, 0));
}
void __kmpc_fork_call_if(Place place, int32_t count, Region::Body *body,
                         int32_t condition, void *argument) {
  if (!condition)
    wantedThreads = 1;
  __kmpc_fork_call(place, count, body, argument);
}

void __kmpc_push_num_teams_51(Place, int32_t, int32_t, int32_t most,
                              int32_t threadLimit) {
  wantedTeams = most;
  wantedLimit = threadLimit;
}
void __kmpc_set_thread_limit(Place, int32_t, int32_t limit) {
  wantedLimit = limit;
}
void __kmpc_fork_teams(Place, int32_t count, Region::Body *body, ...) {
  va_list given;
  va_start(given, body);
  Region region(body, count, given);
  va_end(given);
  // libgomp runs teams one after another, so more than one would gain nothing.
  unsigned teams = std::exchange(wantedTeams, 0);
  GOMP_teams_reg(Region::run, &region, teams ? teams : 1,
                 std::exchange(wantedLimit, 0), 0);
}

/// In libgomp's plain barrier, a thread never wakes if one that woke before it
/// has cancelled the region.
void __kmpc_barrier(Place, int32_t) {
  if (omp_get_cancellation() && omp_get_num_threads() > 1)
    waitUnlessCancelled();
  else
    GOMP_barrier();
}
void __kmpc_flush(Place) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}
int32_t __kmpc_cancel(Place, int32_t, int32_t kind) {
  return GOMP_cancel(toConstruct(kind), true);
}
int32_t __kmpc_cancellationpoint(Place, int32_t, int32_t kind) {
  return GOMP_cancellation_point(toConstruct(kind));
}
int32_t __kmpc_cancel_barrier(Place, int32_t) {
  if (std::exchange(getMember().isInLoop, false))
    GOMP_loop_end_nowait();
  return waitUnlessCancelled();
}

int32_t __kmpc_masked(Place, int32_t, int32_t filter) {
  return omp_get_thread_num() == filter;
}
void __kmpc_end_masked(Place, int32_t) {}
int32_t __kmpc_master(Place, int32_t) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(Place, int32_t) {}
int32_t __kmpc_single(Place, int32_t) { return GOMP_single_start(); }
void __kmpc_end_single(Place, int32_t) {}

void __kmpc_copyprivate(Place, int32_t, size_t, void *data,
                        void (*copy)(void *to, void *from), int32_t isSource) {
  void **broadcast = getMember().broadcast;
  if (!broadcast)
    return;
  if (isSource)
    *broadcast = data;
  GOMP_barrier();
  if (!isSource)
    copy(data, *broadcast);
  GOMP_barrier();
}

void __kmpc_critical(Place, int32_t, void **name) {
  GOMP_critical_name_start(name);
}
void __kmpc_critical_with_hint(Place, int32_t, void **name, int32_t) {
  GOMP_critical_name_start(name);
}
void __kmpc_end_critical(Place, int32_t, void **name) {
  GOMP_critical_name_end(name);
}

/// The answer 1 has each thread add its own part, here under a lock.
int32_t __kmpc_reduce(Place, int32_t, int32_t, size_t, void *, void *,
                      void **lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
[[gnu::alias("__kmpc_reduce")]] decltype(__kmpc_reduce) __kmpc_reduce_nowait;
void __kmpc_end_reduce_nowait(Place, int32_t, void **lock) {
  GOMP_critical_name_end(lock);
}
void __kmpc_end_reduce(Place, int32_t, void **lock) {
  GOMP_critical_name_end(lock);
  GOMP_barrier();
}

void *__kmpc_threadprivate_cached(Place, int32_t, void *original, size_t bytes,
                                  std::atomic<Threadprivate *> *cache) {
  if (!*cache) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static size_t count;
    pthread_mutex_lock(&mutex);
    if (!*cache) {
      auto *variable =
          static_cast<Threadprivate *>(allocate(sizeof(Threadprivate) + bytes));
      variable->index = count++;
      std::memcpy(variable->getImage(), original, bytes);
      *cache = variable;
    }
    pthread_mutex_unlock(&mutex);
  }
  if (!isWorker)
    return original;

  static thread_local void **copies;
  static thread_local size_t capacity;
  Threadprivate &variable = **cache;
  if (variable.index >= capacity) {
    size_t larger = 2 * variable.index + 1;
    auto **moved = static_cast<void **>(allocate(larger * sizeof(void *)));
    for (size_t at = 0; at < capacity; ++at)
      moved[at] = copies[at];
    std::free(std::exchange(copies, moved));
    capacity = larger;
  }
  void *&copy = copies[variable.index];
  if (!copy)
    copy = std::memcpy(allocate(bytes + 1), variable.getImage(), bytes);
  return copy;
}

// libgomp's nestable lock has two words, and OMP_NEST_LOCK_KIND one. The link
// wraps these routines.

#define SPRUCE_NEST_LOCK(Result, action)                                       \
  Result __real_omp_##action##_nest_lock(void *);                              \
  Result __wrap_omp_##action##_nest_lock(void **lock)

SPRUCE_NEST_LOCK(void, init) {
  __real_omp_init_nest_lock(*lock = allocate(2 * sizeof(void *)));
}
SPRUCE_NEST_LOCK(void, destroy) {
  __real_omp_destroy_nest_lock(*lock);
  std::free(*lock);
}
SPRUCE_NEST_LOCK(void, set) { __real_omp_set_nest_lock(*lock); }
SPRUCE_NEST_LOCK(void, unset) { __real_omp_unset_nest_lock(*lock); }
SPRUCE_NEST_LOCK(int, test) { return __real_omp_test_nest_lock(*lock); }

/// For a target region on the host, which then takes the limit of the process.
size_t kmp_get_stacksize_s() { return 0; }

void omp_init_lock(void *);
[[gnu::weak]] void omp_init_lock_with_hint(void *lock, int) {
  omp_init_lock(lock);
}
[[gnu::weak]] void omp_init_nest_lock_with_hint(void **lock, int) {
  __wrap_omp_init_nest_lock(lock);
}
}
// NOLINTEND(readability-identifier-naming)
