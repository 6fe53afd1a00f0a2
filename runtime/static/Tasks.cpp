//===- Tasks.cpp - Explicit tasks -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Gomp.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

using namespace spruce::gomp;

namespace {
/// What compiled code knows of a task. Its private variables follow, and then
/// the addresses of the shared ones.
struct Task {
  void *shared;
  int32_t (*body)(int32_t thread, Task *);
};

/// Lies before each task.
struct alignas(16) Header {
  size_t bytes, sharedOffset;
  bool isFinal;
  Group *group;

  Task *getTask() { return reinterpret_cast<Task *>(this + 1); }
  static Header *of(Task *task) { return reinterpret_cast<Header *>(task) - 1; }
  Task *placeShared() {
    getTask()->shared = reinterpret_cast<char *>(this) + sharedOffset;
    return getTask();
  }
};

struct Dependence {
  void *address;
  size_t bytes;
  uint8_t kind;

  bool isOnlyInput() const { return kind == 1; }
  bool isAllMemory() const { return kind == 0x80; }
};
} // namespace

static thread_local int runningTasks;

/// libgomp's list has its length and the number of outputs, which go first.
static void **listDependences(int32_t count, const Dependence *given) {
  auto **list = static_cast<void **>(allocate((count + 2) * sizeof(void *)));
  size_t outputs = 0, next = count;
  if (std::any_of(given, given + count, std::mem_fn(&Dependence::isAllMemory)))
    refuse("OMP_ALL_MEMORY");
  for (const Dependence *item = given; item != given + count; ++item)
    list[2 + (item->isOnlyInput() ? --next : outputs++)] = item->address;
  list[0] = reinterpret_cast<void *>(size_t(count));
  list[1] = reinterpret_cast<void *>(outputs);
  return list;
}

static void submit(Task *task, bool isDeferred, void **dependences = nullptr) {
  constexpr unsigned finalFlag = 2, dependFlag = 8;
  auto run = [](void *data) {
    Task *task = *static_cast<Task **>(data);
    Group *suspended = std::exchange(currentGroup, Header::of(task)->group);
    ++runningTasks;
    task->body(0, task);
    currentGroup = suspended;
    --runningTasks;
    std::free(Header::of(task));
  };
  GOMP_task(run, &task, nullptr, sizeof(void *), alignof(void *), isDeferred,
            (Header::of(task)->isFinal ? finalFlag : 0) |
                (dependences ? dependFlag : 0),
            dependences, 0, nullptr);
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
Task *__kmpc_omp_task_alloc(Place, int32_t, int32_t flags, size_t taskBytes,
                            size_t sharedBytes, decltype(Task::body) body) {
  size_t offset = sizeof(Header) + (taskBytes + 15) / 16 * 16;
  auto *header = static_cast<Header *>(allocate(offset + sharedBytes));
  *header = {offset + sharedBytes, offset, (flags & 2) != 0, currentGroup};
  header->getTask()->body = body;
  return header->placeShared();
}
[[gnu::alias("__kmpc_omp_task_alloc")]] decltype(__kmpc_omp_task_alloc)
    __kmpc_omp_target_task_alloc;

int32_t __kmpc_omp_task(Place, int32_t, Task *task) {
  submit(task, /*isDeferred=*/true);
  return 0;
}
int32_t __kmpc_omp_task_with_deps(Place, int32_t, Task *task, int32_t count,
                                  const Dependence *given, int32_t, void *) {
  void **list = count ? listDependences(count, given) : nullptr;
  submit(task, /*isDeferred=*/true, list);
  std::free(list);
  return 0;
}
void __kmpc_omp_wait_deps(Place, int32_t, int32_t count,
                          const Dependence *given, int32_t, void *) {
  if (count == 0)
    return;
  void **list = listDependences(count, given);
  GOMP_taskwait_depend(list);
  std::free(list);
}

/// Compiled code runs an undeferred task itself, between these two.
void __kmpc_omp_task_begin_if0(Place, int32_t, Task *) { ++runningTasks; }
void __kmpc_omp_task_complete_if0(Place, int32_t, Task *task) {
  --runningTasks;
  std::free(Header::of(task));
}
[[gnu::weak]] int omp_in_explicit_task() { return runningTasks > 0; }

int32_t __kmpc_omp_taskwait(Place, int32_t) { return GOMP_taskwait(), 0; }
int32_t __kmpc_omp_taskyield(Place, int32_t, int32_t) {
  return GOMP_taskyield(), 0;
}
void __kmpc_task_allow_completion_event() { refuse("DETACH"); }

/// `lower` and `upper` lie in `pattern`, of which each task is a copy.
void __kmpc_taskloop(Place, int32_t, Task *pattern, int32_t isDeferred,
                     int64_t *lower, int64_t *upper, int64_t step,
                     int32_t hasNoGroup, int32_t clause, int64_t amount,
                     void (*duplicate)(Task *to, Task *from, int32_t isLast)) {
  enum { Neither, Grainsize, NumTasks };
  Header *original = Header::of(pattern);
  int64_t trips = std::max<int64_t>((*upper - *lower + step) / step, 0);
  int64_t tasks = clause == NumTasks    ? amount
                  : clause == Grainsize ? trips / std::max<int64_t>(amount, 1)
                                        : omp_get_num_threads();
  tasks = std::min(std::max<int64_t>(tasks, 1), trips);
  if (!hasNoGroup)
    GOMP_taskgroup_start();
  for (int64_t number = 0, next = *lower; number < tasks; ++number) {
    *lower = next;
    next += step * (trips / tasks + (number < trips % tasks));
    *upper = next - step;
    void *copy = allocate(original->bytes);
    std::memcpy(copy, original, original->bytes);
    Task *task = static_cast<Header *>(copy)->placeShared();
    if (duplicate)
      duplicate(task, pattern, number + 1 == tasks);
    submit(task, isDeferred);
  }
  if (!hasNoGroup)
    GOMP_taskgroup_end();
  std::free(original);
}
}
// NOLINTEND(readability-identifier-naming)
