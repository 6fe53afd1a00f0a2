//===- Dependences.cpp - Dependences that are listed at run time ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thread lists them just before it creates a task, and the call that takes
// the task's fixed list adds them to that.
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

namespace {
/// libomp's kmp_depend_info. A depend object is the address of one, which is
/// also what libomptarget's asynchronous routines take it for.
struct Dependence {
  Word address, bytes;
  unsigned char flags;
};

struct DependenceList {
  Dependence *items;
  Word count, capacity;
};

thread_local DependenceList listed;
} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void *realloc(void *, __SIZE_TYPE__);
void free(void *);
int __kmpc_omp_task_with_deps(void *where, int thread, void *task, int count,
                              Dependence *items, int moreCount, void *more);
void __kmpc_omp_wait_deps(void *where, int thread, int count, Dependence *items,
                          int moreCount, void *more);
}
// NOLINTEND(readability-identifier-naming)

namespace {
Dependence *resize(Dependence *items, Word count) {
  Word bytes = count * Word(sizeof(Dependence));
  void *block = realloc(items, bytes);
  if (!block)
    __spruce_out_of_memory("OpenMP DEPEND", 0, "dependences", bytes);
  return static_cast<Dependence *>(block);
}

void addToList(Dependence item) {
  if (listed.count == listed.capacity) {
    listed.capacity = 2 * listed.capacity + 8;
    listed.items = resize(listed.items, listed.capacity);
  }
  listed.items[listed.count++] = item;
}

/// Gives `use` the fixed list with all that was added. The thread may run other
/// tasks meanwhile, and those start a new list.
template <typename Use>
void withList(int count, Dependence *items, Use use) {
  if (listed.count == 0)
    return use(count, items);
  for (int i = 0; i < count; ++i)
    addToList(items[i]);
  DependenceList all = listed;
  listed = {};
  use(int(all.count), all.items);
  free(all.items);
}
} // namespace

extern "C" {
Word __spruce_make_depend_object(Word address, Word flags) {
  Dependence *object = resize(nullptr, 1);
  *object = {address, 1, static_cast<unsigned char>(flags)};
  return reinterpret_cast<Word>(object);
}

/// With no flags, destroys the object.
void __spruce_update_depend_object(Word handle, Word flags) {
  auto *object = reinterpret_cast<Dependence *>(handle);
  if (flags)
    object->flags = flags;
  else
    free(object);
}

[[gnu::noinline]] void __spruce_list_dependence(Word address, Word flags) {
  addToList({address, 1, static_cast<unsigned char>(flags)});
}

[[gnu::noinline]] void __spruce_list_depend_object(Word handle, Word) {
  addToList(*reinterpret_cast<Dependence *>(handle));
}

[[gnu::noinline]] int __spruce_omp_task_with_deps(void *where, int thread,
                                                  void *task, int count,
                                                  Dependence *items,
                                                  int moreCount, void *more) {
  int status = 0;
  withList(count, items, [&](int total, Dependence *all) {
    status = __kmpc_omp_task_with_deps(where, thread, task, total, all,
                                       moreCount, more);
  });
  return status;
}

[[gnu::noinline]] void __spruce_omp_wait_deps(void *where, int thread,
                                              int count, Dependence *items,
                                              int moreCount, void *more) {
  withList(count, items, [&](int total, Dependence *all) {
    __kmpc_omp_wait_deps(where, thread, total, all, moreCount, more);
  });
}
}
