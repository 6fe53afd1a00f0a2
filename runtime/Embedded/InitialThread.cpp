//===- InitialThread.cpp - Run a target region on the host ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A target region starts on an initial thread, outside every parallel region.
// To libomp, any thread that it did not create is one. On the host the region
// inherits the control variables of the task that meets it, and changes only
// its own.
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int omp_get_level();
int omp_in_explicit_task();
int omp_get_num_teams();
int omp_get_max_threads();
void omp_set_num_threads(Word threads);
int omp_get_dynamic();
void omp_set_dynamic(Word isDynamic);
int omp_get_max_active_levels();
void omp_set_max_active_levels(Word levels);
int omp_get_default_device();
void omp_set_default_device(Word device);
void omp_get_schedule(int *kind, int *chunk);
void omp_set_schedule(Word kind, Word chunk);
Word omp_get_default_allocator();
void omp_set_default_allocator(Word allocator);
Word kmp_get_stacksize_s();
int __kmpc_global_thread_num(void *where);
void __kmpc_taskgroup(void *where, Word thread);
void __kmpc_end_taskgroup(void *where, Word thread);

int getrlimit(Word resource, __UINT64_TYPE__ *limits);
int pthread_attr_init(void *attributes);
int pthread_attr_setstacksize(void *attributes, Word bytes);
int pthread_attr_destroy(void *attributes);
int pthread_create(Word *thread, void *attributes, void *(*start)(void *),
                   void *data);
int pthread_join(Word thread, void **result);
Word write(Word file, const char *text, Word size);
[[noreturn]] void abort();
}
// NOLINTEND(readability-identifier-naming)

namespace {
/// The control variables that a program can set for one task.
struct Controls {
  int threads = omp_get_max_threads();
  int isDynamic = omp_get_dynamic();
  int activeLevels = omp_get_max_active_levels();
  int device = omp_get_default_device();
  Word allocator = omp_get_default_allocator();
  int schedule, chunk;

  /// Reads the calling task's.
  Controls() { omp_get_schedule(&schedule, &chunk); }

  void apply() const {
    omp_set_num_threads(threads);
    omp_set_dynamic(isDynamic);
    omp_set_max_active_levels(activeLevels);
    omp_set_default_device(device);
    omp_set_default_allocator(allocator);
    omp_set_schedule(schedule, chunk);
  }
};

struct Region {
  void (*code)(Word *arguments);
  Word *arguments;
  Controls inherited;

  /// A region ends when its tasks have.
  void run() const {
    int thread = __kmpc_global_thread_num(nullptr);
    __kmpc_taskgroup(nullptr, thread);
    code(arguments);
    __kmpc_end_taskgroup(nullptr, thread);
  }
};

void *startRegion(void *data) {
  const Region &region = *static_cast<Region *>(data);
  region.inherited.apply();
  region.run();
  return nullptr;
}

/// What fits the main thread's stack, or OMP_STACKSIZE, must fit a new one.
Word getStackSize() {
  constexpr Word stackLimit = 3, insteadOfUnlimited = Word(1) << 28;
  __UINT64_TYPE__ limits[2] = {};
  getrlimit(stackLimit, limits);
  Word size = limits[0] < insteadOfUnlimited ? limits[0] : insteadOfUnlimited;
  return size > kmp_get_stacksize_s() ? size : kmp_get_stacksize_s();
}
} // namespace

/// Not inlined, since LLVM takes a function to stay with one OpenMP task.
extern "C" [[gnu::noinline]] void __spruce_run_on_host(void (*code)(Word *),
                                                       Word *arguments) {
  Region region = {code, arguments, {}};
  if (omp_get_level() == 0 && !omp_in_explicit_task() &&
      omp_get_num_teams() == 1) {
    region.run();
    return region.inherited.apply();
  }

  // No thread is kept for the next region: it would outlive a library that is
  // closed. The attributes take up to 64 bytes.
  Word attributes[16], thread;
  pthread_attr_init(attributes);
  pthread_attr_setstacksize(attributes, getStackSize());
  if (pthread_create(&thread, attributes, startRegion, &region) != 0) {
    static const char message[] =
        "spruce: cannot start a thread for a target region\n";
    write(/*file=*/2, message, sizeof message - 1);
    abort();
  }
  pthread_attr_destroy(attributes);
  pthread_join(thread, nullptr);
}
