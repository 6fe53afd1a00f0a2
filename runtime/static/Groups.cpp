//===- Groups.cpp - Task groups, and their reductions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Gomp.h"

#include <cstdio>
#include <cstdlib>

using namespace spruce::gomp;

namespace {
/// libomp's `kmp_taskred_input_t`.
struct Input {
  void *shared, *original;
  size_t bytes;
  void (*initialize)(void *copy, void *original);
  void (*finalize)(void *copy);
  void (*combine)(void *shared, void *copy);
  uint32_t flags;
};

/// A thread initializes its copy when it first runs a task that needs it.
struct Item {
  Input input;
  char *copies;
  bool *isStarted;
};
} // namespace

struct spruce::gomp::Group {
  Group *parent;
  Item *items;
  int count, threads;
};

static void finishItem(Item &item, int threads) {
  // Under REDUCTION(TASK, ...) each thread has a group, with one original.
  static void *lock;
  for (int thread = 0; thread < threads; ++thread) {
    if (!item.isStarted[thread])
      continue;
    void *copy = item.copies + thread * item.input.bytes;
    GOMP_critical_name_start(&lock);
    item.input.combine(item.input.shared, copy);
    GOMP_critical_name_end(&lock);
    if (item.input.finalize)
      item.input.finalize(copy);
  }
  std::free(item.copies);
  std::free(item.isStarted);
}

/// The calling thread's copy, if `data` is the item or lies in one of its
/// copies.
static void *findCopy(Item &item, int threads, void *data) {
  size_t offset = reinterpret_cast<uintptr_t>(data) -
                  reinterpret_cast<uintptr_t>(item.copies);
  if (data != item.input.shared && offset >= threads * item.input.bytes)
    return nullptr;
  int thread = omp_get_thread_num();
  void *copy = item.copies + thread * item.input.bytes;
  if (!item.isStarted[thread])
    item.input.initialize(copy, item.input.original);
  item.isStarted[thread] = true;
  return copy;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void __kmpc_taskgroup(Place, int32_t) {
  auto *group = static_cast<Group *>(allocate(sizeof(Group)));
  group->parent = currentGroup;
  currentGroup = group;
  GOMP_taskgroup_start();
}

void __kmpc_end_taskgroup(Place, int32_t) {
  GOMP_taskgroup_end();
  Group *group = currentGroup;
  currentGroup = group->parent;
  for (int at = 0; at < group->count; ++at)
    finishItem(group->items[at], group->threads);
  std::free(group->items);
  std::free(group);
}

void *__kmpc_taskred_init(int32_t, int32_t count, const Input *inputs) {
  constexpr size_t cacheLine = 64;
  Group &group = *currentGroup;
  group.threads = omp_get_num_threads();
  if (group.threads == 1)
    return &group;
  group.items = static_cast<Item *>(allocate(count * sizeof(Item)));
  group.count = count;
  for (int at = 0; at < count; ++at) {
    Input input = inputs[at];
    input.bytes = (input.bytes + cacheLine - 1) / cacheLine * cacheLine;
    group.items[at] = {
        input, static_cast<char *>(allocate(group.threads * input.bytes)),
        static_cast<bool *>(allocate(group.threads))};
  }
  return &group;
}

void *__kmpc_taskred_modifier_init(Place place, int32_t thread, int32_t,
                                   int32_t count, const Input *inputs) {
  __kmpc_taskgroup(place, thread);
  return __kmpc_taskred_init(thread, count, inputs);
}

void __kmpc_task_reduction_modifier_fini(Place place, int32_t thread, int32_t) {
  __kmpc_end_taskgroup(place, thread);
}

void *__kmpc_task_reduction_get_th_data(int32_t, void *, void *data) {
  if (omp_get_num_threads() == 1)
    return data;
  for (Group *group = currentGroup; group; group = group->parent)
    for (int at = 0; at < group->count; ++at)
      if (void *copy = findCopy(group->items[at], group->threads, data))
        return copy;
  std::fputs("Fortran runtime error: no task group reduces a variable of an "
             "IN_REDUCTION clause\n",
             stderr);
  std::exit(2);
}
}
// NOLINTEND(readability-identifier-naming)
