//===- Gomp.h - What the static runtime takes from libgomp ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Debian has no static libomp. So `-static` links GCC's libgomp, and this
// folder gives it the entry points of libomp that compiled code calls. Their
// parameters are those of LLVM's OMPKinds.def.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_STATIC_GOMP_H
#define SPRUCE_RUNTIME_STATIC_GOMP_H

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
using GompBody = void(void *);
void GOMP_parallel(GompBody *, void *, unsigned threads, unsigned flags);
void GOMP_teams_reg(GompBody *, void *, unsigned teams, unsigned threadLimit,
                    unsigned flags);
void GOMP_barrier();
bool GOMP_barrier_cancel();
bool GOMP_cancel(int construct, bool doesCancel);
bool GOMP_cancellation_point(int construct);
void GOMP_critical_name_start(void **name);
void GOMP_critical_name_end(void **name);
bool GOMP_single_start();
void GOMP_ordered_start();
void GOMP_ordered_end();
using GompLoopStart = bool(long start, long end, long step, long schedule,
                           long chunk, long *first, long *limit, uintptr_t *,
                           void **);
GompLoopStart GOMP_loop_start, GOMP_loop_ordered_start;
bool GOMP_loop_runtime_next(long *first, long *limit);
bool GOMP_loop_ordered_runtime_next(long *first, long *limit);
void GOMP_loop_end_nowait();
void GOMP_task(GompBody *, void *, void (*copy)(void *, void *), long bytes,
               long alignment, bool isDeferred, unsigned flags, void **depend,
               int priority, void *detach);
void GOMP_taskwait();
void GOMP_taskwait_depend(void **depend);
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
int omp_get_cancellation();
int omp_get_thread_num();
int omp_get_num_threads();
int omp_get_team_num();
int omp_get_num_teams();
}
// NOLINTEND(readability-identifier-naming)

namespace spruce::gomp {

/// libomp's note of a place in the source.
using Place = const void *;

/// What one thread knows of the parallel region that it is in.
struct Member {
  /// Shared by the team, for COPYPRIVATE.
  void **broadcast = nullptr;
  /// The loop whose chunks libgomp hands out, if there is one.
  bool isInLoop = false, isOrdered = false;
  /// libgomp gives the first chunk as the loop starts.
  bool isFirstPending = false, hasFirst = false;
  long first = 0, limit = 0, lastIteration = 0;
};
Member &getMember();

/// The innermost TASKGROUP of the task that this thread runs.
struct Group;
inline thread_local Group *currentGroup;

/// Zeroed memory, or the end of the program.
void *allocate(size_t bytes);
/// Ends the program with a message that names a construct.
[[noreturn]] void refuse(const char *construct);

} // namespace spruce::gomp

#endif // SPRUCE_RUNTIME_STATIC_GOMP_H
