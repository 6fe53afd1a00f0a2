//===- Device.cpp - The CPU device ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Device code calls libomp as host code does. This file, linked into the device
// image alone, takes over the few routines that must differ there. libomp's own
// league has a thread for each team, and no more teams than cores; this one has
// as many teams as were asked for, and runs them a few at a time.
//
//===----------------------------------------------------------------------===//

#include "InitialThreads.h"
#include "spruce/Runtime/Offload.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <utility>

using namespace spruce::runtime;
using std::int32_t;

// <omp.h> would export the routines that are defined below.
#pragma GCC visibility push(default)
extern "C" {
int omp_get_level();
int omp_get_team_size(int level);
int omp_get_max_threads();
void omp_set_num_threads(int threads);
int omp_get_max_teams();
int omp_get_teams_thread_limit();
int32_t __kmpc_global_thread_num(void *where);
}

// The image has a Fortran runtime of its own, if it does any input or output.
[[gnu::weak]] void *beginFlush(int unit, const char *file,
                               int line) asm("_FortranAioBeginFlush");
[[gnu::weak]] int
endStatement(void *statement) asm("_FortranAioEndIoStatement");
#pragma GCC visibility pop

/// Declares `libomp` as libomp's version of a routine that is hidden here.
#define FIND_IN_LIBOMP(routine)                                                \
  static auto *const libomp =                                                  \
      reinterpret_cast<decltype(routine) *>(dlsym(RTLD_DEFAULT, #routine))

namespace {
/// An outlined region. LLVM passes it at most one argument of its own.
using Microtask = void (*)(int32_t *thread, int32_t *boundThread, void *data);

struct Team {
  int number = 0;
  int leagueSize = 1;
  /// Zero for none.
  int threadLimit = 0;
};

/// The clauses of the construct that a thread is about to start; zero for none.
struct Clauses {
  int teams = 0, threadLimit = 0, threads = 0;
};

struct ParallelRegion {
  Team team;
  Microtask body;
  void *data;
};
} // namespace

static thread_local Team team;
static thread_local Clauses clauses;
/// Each device loads its own copy of the image.
static std::atomic<int> deviceNumber;

static void runInTeam(int32_t *thread, int32_t *boundThread, void *data) {
  const auto &region = *static_cast<ParallelRegion *>(data);
  team = region.team;
  region.body(thread, boundThread, region.data);
}

/// The size of a new parallel region, or zero to leave it to libomp.
static int chooseThreadCount(int requested) {
  if (!team.threadLimit)
    return requested;
  int available = team.threadLimit;
  for (int level = omp_get_level(); level > 0; --level)
    available /= omp_get_team_size(level);
  return std::min(requested ? requested : omp_get_max_threads(),
                  std::max(available, 1));
}

extern "C" {

void spruce::runtime::__spruce_run_kernel(Kernel kernel,
                                          std::int64_t *arguments,
                                          std::int64_t device) {
  deviceNumber = device;
  runOnInitialThreads(1, [&](int) {
    team = {};
    kernel(arguments);
  });
  constexpr int standardOutput = 6;
  if (beginFlush && endStatement)
    endStatement(beginFlush(standardOutput, __FILE__, __LINE__));
}

void __kmpc_push_num_teams_51(void *, int32_t, int32_t fewest, int32_t most,
                              int32_t threadLimit) {
  // Within the range, more teams than threads would gain nothing.
  clauses.teams = std::min(most, std::max(fewest, getDefaultThreadCount()));
  clauses.threadLimit = threadLimit;
}

void __kmpc_fork_teams(void *where, int32_t count, Microtask body, ...) {
  va_list arguments;
  va_start(arguments, body);
  void *data = count ? va_arg(arguments, void *) : nullptr;
  va_end(arguments);

  Clauses given = std::exchange(clauses, {});
  int teams = given.teams > 0 ? given.teams : std::max(omp_get_max_teams(), 1);
  int limit =
      given.threadLimit > 0 ? given.threadLimit : omp_get_teams_thread_limit();
  int together = std::min(teams, getDefaultThreadCount());
  int threads = getDefaultThreadCount() / together;
  std::atomic<int> next = together;
  runOnInitialThreads(together, [&](int first) {
    int32_t thread = __kmpc_global_thread_num(where), boundThread = 0;
    for (int number = first; number < teams; number = next++) {
      team = {number, teams, limit};
      omp_set_num_threads(limit ? std::min(threads, limit) : threads);
      body(&thread, &boundThread, data);
    }
    team = {};
  });
}

void __kmpc_push_num_threads(void *, int32_t, int32_t threads) {
  clauses.threads = threads;
}

void __kmpc_fork_call_if(void *where, int32_t, Microtask body, int32_t parallel,
                         void *data) {
  int threads = chooseThreadCount(std::exchange(clauses, {}).threads);
  if (parallel && threads > 0) {
    FIND_IN_LIBOMP(__kmpc_push_num_threads);
    libomp(where, __kmpc_global_thread_num(where), threads);
  }
  ParallelRegion region = {team, body, data};
  FIND_IN_LIBOMP(__kmpc_fork_call_if);
  libomp(where, 1, runInTeam, parallel, &region);
}

void __kmpc_fork_call(void *where, int32_t count, Microtask body, ...) {
  va_list arguments;
  va_start(arguments, body);
  void *data = count ? va_arg(arguments, void *) : nullptr;
  va_end(arguments);
  __kmpc_fork_call_if(where, count, body, /*parallel=*/true, data);
}

int omp_is_initial_device() { return 0; }
int omp_get_device_num() { return deviceNumber; }
int omp_get_team_num() { return team.number; }
int omp_get_num_teams() { return team.leagueSize; }

int omp_get_thread_limit() {
  FIND_IN_LIBOMP(omp_get_thread_limit);
  return team.threadLimit ? team.threadLimit : libomp();
}

// The names that a program calls when it declares these routines EXTERNAL.
int omp_is_initial_device_() { return omp_is_initial_device(); }
int omp_get_device_num_() { return omp_get_device_num(); }
int omp_get_team_num_() { return omp_get_team_num(); }
int omp_get_num_teams_() { return omp_get_num_teams(); }
int omp_get_thread_limit_() { return omp_get_thread_limit(); }
}
