//===- Loops.cpp - Loops that threads share -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiled code numbers a loop's iterations itself, so every step here is one.
//
//===----------------------------------------------------------------------===//

#include "Gomp.h"

#include <algorithm>
#include <utility>

using namespace spruce::gomp;

namespace {
/// libomp's kinds of schedule.
enum Schedule {
  StaticChunked = 33,
  Static = 34,
  Dynamic = 35,
  Guided = 36,
  Runtime = 37,
  GuidedSimd = 46,
  RuntimeSimd = 47,
  /// Each of the first five is so much higher with ORDERED.
  OrderedOffset = 32,
  DistributeChunked = 91,
  Distribute = 92,
  Modifiers = 3 << 29,
};
} // namespace

/// Narrows the inclusive bounds to the first chunk of one of `count` parties.
template <typename Index>
static void divide(bool isChunked, Index chunk, Index number, Index count,
                   int32_t *isLast, Index *lower, Index *upper, Index *stride) {
  Index trips = *upper - *lower + 1, start, size;
  if (isChunked) {
    chunk = std::max<Index>(chunk, 1);
    start = number * chunk;
    size = chunk;
    *stride = count * chunk;
    *isLast = trips != 0 && (trips - 1) / chunk % count == number;
  } else {
    Index extra = trips % count;
    start = number * (trips / count) + std::min(number, extra);
    size = trips / count + (number < extra);
    *stride = trips;
    *isLast = size != 0 && start + size == trips;
  }
  *lower += start;
  *upper = *lower + size - 1;
}

template <typename Index>
static void divideStatically(int32_t schedule, Index chunk, int32_t *isLast,
                             Index *lower, Index *upper, Index *stride) {
  schedule &= ~Modifiers;
  bool isOfTeams = schedule >= DistributeChunked;
  divide<Index>(schedule != Static && schedule != Distribute, chunk,
                isOfTeams ? omp_get_team_num() : omp_get_thread_num(),
                isOfTeams ? omp_get_num_teams() : omp_get_num_threads(), isLast,
                lower, upper, stride);
}

static void startDispatch(int32_t schedule, long lower, long upper,
                          long chunk) {
  enum { OfRuntime, OfStatic, OfDynamic, OfGuided };
  Member &member = getMember();
  schedule &= ~Modifiers;
  member.isOrdered = schedule >= StaticChunked + OrderedOffset;
  schedule -= member.isOrdered ? OrderedOffset : 0;
  long kind = schedule == Runtime || schedule == RuntimeSimd ? OfRuntime
              : schedule == Dynamic                          ? OfDynamic
              : schedule == Guided || schedule == GuidedSimd ? OfGuided
                                                             : OfStatic;
  chunk =
      kind == OfStatic && schedule != StaticChunked ? 0 : std::max(chunk, 1L);
  member.isInLoop = member.isFirstPending = true;
  member.lastIteration = upper;
  member.hasFirst =
      (member.isOrdered ? GOMP_loop_ordered_start : GOMP_loop_start)(
          lower, upper + 1, 1, kind, chunk, &member.first, &member.limit,
          nullptr, nullptr);
}

template <typename Index>
static bool takeChunk(int32_t *isLast, Index *lower, Index *upper,
                      Index *stride) {
  Member &member = getMember();
  auto *next = member.isOrdered ? GOMP_loop_ordered_runtime_next
                                : GOMP_loop_runtime_next;
  member.isInLoop = std::exchange(member.isFirstPending, false)
                        ? member.hasFirst
                        : next(&member.first, &member.limit);
  if (!member.isInLoop) {
    GOMP_loop_end_nowait();
    return false;
  }
  *lower = member.first;
  *upper = member.limit - 1;
  *stride = 1;
  *isLast = member.limit > member.lastIteration;
  return true;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
#define SPRUCE_LOOPS(suffix, Index)                                            \
  void __kmpc_for_static_init_##suffix(                                        \
      Place, int32_t, int32_t schedule, int32_t *isLast, Index *lower,         \
      Index *upper, Index *stride, Index, Index chunk) {                       \
    divideStatically(schedule, chunk, isLast, lower, upper, stride);           \
  }                                                                            \
  void __kmpc_dist_for_static_init_##suffix(                                   \
      Place, int32_t, int32_t schedule, int32_t *isLast, Index *lower,         \
      Index *upper, Index *teamUpper, Index *stride, Index, Index chunk) {     \
    int32_t isLastTeam;                                                        \
    divideStatically<Index>(Distribute, 0, &isLastTeam, lower, upper, stride); \
    *teamUpper = *upper;                                                       \
    divideStatically(schedule, chunk, isLast, lower, upper, stride);           \
    *isLast &= isLastTeam;                                                     \
  }                                                                            \
  void __kmpc_dispatch_init_##suffix(Place, int32_t, int32_t schedule,         \
                                     Index lower, Index upper, Index,          \
                                     Index chunk) {                            \
    startDispatch(schedule, lower, upper, chunk);                              \
  }                                                                            \
  int32_t __kmpc_dispatch_next_##suffix(Place, int32_t, int32_t *isLast,       \
                                        Index *lower, Index *upper,            \
                                        Index *stride) {                       \
    return takeChunk(isLast, lower, upper, stride);                            \
  }                                                                            \
  void __kmpc_dispatch_fini_##suffix(Place, int32_t) {}
SPRUCE_LOOPS(4u, uint32_t)
SPRUCE_LOOPS(8u, uint64_t)

void __kmpc_for_static_fini(Place, int32_t) {}
void __kmpc_ordered(Place, int32_t) { GOMP_ordered_start(); }
void __kmpc_end_ordered(Place, int32_t) { GOMP_ordered_end(); }
}
// NOLINTEND(readability-identifier-naming)
