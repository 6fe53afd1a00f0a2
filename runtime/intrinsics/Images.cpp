//===- Images.cpp - Image control for a program of one image --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../io/Statement.h"
#include "Argument.h"
#include "flang/Runtime/magic-numbers.h"

#include <optional>
#include <pthread.h>
#include <search.h>

using namespace spruce::intrinsics;
using spruce::io::die;

namespace {
/// The end of a statement's arguments.
struct Outcome {
  Argument stat, message;
  const char *file;
  int line;

  void fail(int code, const char *text) const {
    if (!stat)
      die({file, line}, text);
    stat.set(code);
    message.setText(text);
  }
};
} // namespace

/// A value of STAT= that ISO_FORTRAN_ENV has no name for.
static constexpr int otherError = 1;

/// An event, a lock or a team is one word, which starts as -1.
static int64_t &getState(Argument variable) {
  return *static_cast<int64_t *>(variable.getAddress());
}
static constexpr int64_t initialState = -1;

/// For the statements and collectives that one image has nothing to do for.
SPRUCE_INTRINSIC(succeed)(Argument stat) { stat.set(0); }

SPRUCE_INTRINSIC(sync_images)
(Argument images, Argument stat, Argument message, const char *file, int line) {
  stat.set(0);
  for (size_t at = 0; at < images.getCount(); ++at)
    if (images.get(at) != 1 || at > 0)
      Outcome{stat, message, file, line}.fail(
          otherError, "Invalid image number in SYNC IMAGES");
}

SPRUCE_INTRINSIC(fail_image)() { std::exit(0); }

SPRUCE_INTRINSIC(image_status)(Argument image, Argument result) {
  result.set(image.get() == 1 ? 0 : FORTRAN_RUNTIME_STAT_STOPPED_IMAGE);
}

// Locks and events.

SPRUCE_INTRINSIC(lock)
(Argument lock, Argument acquired, Argument stat, Argument message,
 const char *file, int line) {
  stat.set(0);
  bool wasFree = std::exchange(getState(lock), 1) == initialState;
  acquired.set(wasFree);
  if (!wasFree && (stat || !acquired))
    Outcome{stat, message, file, line}.fail(FORTRAN_RUNTIME_STAT_LOCKED,
                                            "The lock is already locked");
}

SPRUCE_INTRINSIC(unlock)
(Argument lock, Argument stat, Argument message, const char *file, int line) {
  stat.set(0);
  if (std::exchange(getState(lock), initialState) == initialState)
    Outcome{stat, message, file, line}.fail(FORTRAN_RUNTIME_STAT_UNLOCKED,
                                            "The lock is not locked");
}

SPRUCE_INTRINSIC(event_post)(Argument event, Argument stat) {
  ++getState(event);
  stat.set(0);
}

SPRUCE_INTRINSIC(event_query)(Argument event, Argument count, Argument stat) {
  count.set(getState(event) - initialState);
  stat.set(0);
}

SPRUCE_INTRINSIC(event_wait)
(Argument event, Argument count, Argument stat, Argument message,
 const char *file, int line) {
  stat.set(0);
  int64_t wanted = count ? std::max<int64_t>(count.get(), 1) : 1;
  if (getState(event) - initialState >= wanted)
    getState(event) -= wanted;
  else
    Outcome{stat, message, file, line}.fail(
        otherError, "EVENT WAIT would never end: there is no other image");
}

// Atomic subroutines. The threads of the one image may share an atom.

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

template <typename Change>
static void update(Argument atom, Argument old, Argument stat, Change change) {
  pthread_mutex_lock(&mutex);
  int64_t before = atom.get();
  if (std::optional<int64_t> after = change(before))
    atom.set(*after);
  pthread_mutex_unlock(&mutex);
  old.set(before);
  stat.set(0);
}

#define SPRUCE_ATOMIC(name, operation)                                         \
  SPRUCE_INTRINSIC(atomic_fetch_##name)                                        \
  (Argument atom, Argument value, Argument old, Argument stat) {               \
    update(atom, old, stat,                                                    \
           [&](uint64_t before) { return before operation value.get(); });     \
  }                                                                            \
  SPRUCE_INTRINSIC(atomic_##name)                                              \
  (Argument atom, Argument value, Argument stat) {                             \
    __spruce_intrinsic_atomic_fetch_##name(atom, value, {}, stat);             \
  }
SPRUCE_ATOMIC(add, +)
SPRUCE_ATOMIC(and, &)
SPRUCE_ATOMIC(or, |)
SPRUCE_ATOMIC(xor, ^)

SPRUCE_INTRINSIC(atomic_define)(Argument atom, Argument value, Argument stat) {
  update(atom, {}, stat, [&](int64_t) { return value.get(); });
}

SPRUCE_INTRINSIC(atomic_ref)(Argument value, Argument atom, Argument stat) {
  update(atom, value, stat, [](int64_t) { return std::nullopt; });
}

SPRUCE_INTRINSIC(atomic_cas)
(Argument atom, Argument old, Argument compare, Argument value, Argument stat) {
  update(atom, old, stat, [&](int64_t before) {
    return before == compare.get() ? value.get() : before;
  });
}

// A team's state is its number. The initial team's is -1.

namespace {
struct ActiveTeam {
  int64_t number;
  ActiveTeam *parent;
};
} // namespace

static ActiveTeam initialTeam = {initialState, &initialTeam};
static ActiveTeam *currentTeam = &initialTeam;

SPRUCE_INTRINSIC(form_team)
(Argument number, Argument team, Argument stat, Argument message,
 const char *file, int line) {
  stat.set(0);
  if (number.get() > 0)
    getState(team) = number.get();
  else
    Outcome{stat, message, file, line}.fail(
        otherError, "The number of a team must be positive");
}

SPRUCE_INTRINSIC(change_team)(Argument team, Argument stat) {
  currentTeam =
      spruce::io::create<ActiveTeam>(ActiveTeam{getState(team), currentTeam});
  stat.set(0);
}

SPRUCE_INTRINSIC(end_team)(Argument stat) {
  std::free(std::exchange(currentTeam, currentTeam->parent));
  stat.set(0);
}

SPRUCE_INTRINSIC(get_team)(Argument level, Argument result) {
  // INITIAL_TEAM and PARENT_TEAM, as Flang's ISO_FORTRAN_ENV has them.
  constexpr int initial = -2, parent = -3;
  int64_t wanted = level ? level.get() : 0;
  getState(result) = wanted == initial  ? initialTeam.number
                     : wanted == parent ? currentTeam->parent->number
                                        : currentTeam->number;
}

SPRUCE_INTRINSIC(team_number)(Argument team, Argument result) {
  result.set(team ? getState(team) : currentTeam->number);
}

// A descriptor has no room for cobounds. Those of an allocatable coarray are
// found by the address of its data, and only if they are not just [1:*].

namespace {
struct Cobounds {
  const void *data;
  /// The lower and upper of each codimension, but for the last upper one.
  int64_t values[2 * CFI_MAX_RANK];
};
} // namespace

static void *coboundsTree;

static int compareData(const void *a, const void *b) {
  const void *first = static_cast<const Cobounds *>(a)->data;
  const void *second = static_cast<const Cobounds *>(b)->data;
  return (first > second) - (first < second);
}

static Cobounds *findCobounds(const void *data) {
  Cobounds key = {data, {}};
  void *node = tfind(&key, &coboundsTree, compareData);
  return node ? *static_cast<Cobounds **>(node) : nullptr;
}

/// Follows each ALLOCATE of a coarray.
SPRUCE_INTRINSIC(set_cobounds)
(Argument coarray, Argument values, Argument stat) {
  if (stat && stat.get() != 0)
    return;
  pthread_mutex_lock(&mutex);
  if (Cobounds *stale = findCobounds(coarray.getAddress())) {
    tdelete(stale, &coboundsTree, compareData);
    std::free(stale);
  }
  if (values.getCount() > 1 || values.get() != 1) {
    auto *entry =
        spruce::io::create<Cobounds>(Cobounds{coarray.getAddress(), {}});
    for (size_t at = 0; at < values.getCount(); ++at)
      entry->values[at] = values.get(at);
    tsearch(entry, &coboundsTree, compareData);
  }
  pthread_mutex_unlock(&mutex);
}

SPRUCE_INTRINSIC(get_cobound)
(Argument coarray, Argument index, Argument result) {
  pthread_mutex_lock(&mutex);
  Cobounds *entry = coarray ? findCobounds(coarray.getAddress()) : nullptr;
  result.set(entry ? entry->values[index.get()] : 1);
  pthread_mutex_unlock(&mutex);
}

[[gnu::destructor]] static void forgetCobounds() {
  tdestroy(std::exchange(coboundsTree, nullptr), std::free);
}
