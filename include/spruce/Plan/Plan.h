//===- Plan.h - How array statements run ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Plans are plain data. Making one never changes the IR.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PLAN_PLAN_H
#define SPRUCE_PLAN_PLAN_H

#include "spruce/Analysis/Statement.h"

namespace spruce {

struct Loop {
  unsigned dimension;
  bool backward = false;
};

struct Schedule {
  /// From the outermost inwards.
  llvm::SmallVector<Loop, 3> loops;
  /// No iteration depends on another.
  bool isParallel = false;
  /// The innermost loop and that of this dimension run in square tiles.
  std::optional<unsigned> tiledWith = {};
  /// Outer loops carry every dependence that there is.
  bool isInnermostParallel = false;
};

/// Holds if at least one test of each clause does.
using Guard = llvm::SmallVector<llvm::SmallVector<RuntimeTest, 0>, 0>;

/// Where the right side's values go on their way to the left side.
enum class Storage {
  InPlace,
  /// In place, with the direction of one loop picked at run time.
  EitherDirection,
  /// One memmove, which allows any overlap.
  Move,
  /// A buffer of two slices along the last dimension.
  Window,
  /// A buffer of the whole right side. This is always legal.
  Temporary,
};

struct StatementPlan {
  /// Scalars in the left side that the right side uses, to be copied first.
  llvm::SmallVector<mlir::Value, 0> preloads;
  /// Where this holds the statement runs in place, whatever `storage` says.
  Guard guard;
  Storage storage = Storage::InPlace;
  /// For running in place.
  Schedule schedule;

  /// For EitherDirection: the loop of `dimension` runs forward unless
  /// `distance` is negative.
  unsigned dimension = 0;
  LinearForm distance;
  /// For Window: the thickness of a slice.
  int64_t slice = 0;
  /// For Temporary: the assignment changes which elements are assigned.
  bool storesAddresses = false;

  /// Why the plan is not simply a forward loop.
  std::string reason;

  bool usesBuffer() const {
    return storage == Storage::Window || storage == Storage::Temporary;
  }
  /// The text of the user's remark.
  std::string describe() const;
};

/// Neighbouring statements that share one loop nest.
struct GroupPlan {
  struct Member {
    Statement statement;
    /// How it runs alone, if the group's conditions fail.
    StatementPlan plan;
  };

  llvm::SmallVector<Member, 0> members;
  Schedule schedule;
  Guard guard;
  /// Extents that the guard must also find equal.
  llvm::SmallVector<std::pair<mlir::Value, mlir::Value>, 0> equalExtents;
  /// Arrays whose element stays in a scalar throughout an iteration.
  struct Held {
    /// The first store to it, and the address in every access.
    StatementAccess store;
    llvm::DenseSet<mlir::Value> addresses;
    /// Nothing else uses the array, so it is never loaded or stored.
    bool isContracted;
  };
  llvm::SmallVector<Held, 0> held;
};

/// Lets tests force a plan wherever it is legal.
enum class PlanChoice {
  Cheapest,
  Temporary,
  Window,
  Guard,
  /// A planted fault: loops that carry a dependence run the wrong way.
  Flipped,
};

struct PlanOptions {
  PlanChoice choice = PlanChoice::Cheapest;
  /// The loops are to be shared among threads, and must stay one plain nest.
  bool isShared = false;
};

StatementPlan planStatement(const Statement &statement,
                            MemoryAnalysis &analysis, PlanOptions options);

/// Plans `first`, together with as many of the following statements as gain
/// from sharing its loops.
GroupPlan planGroup(SweepOp first, MemoryAnalysis &analysis,
                    PlanOptions options);

/// Loops in which no distance of `dependences` goes back in time, as near to
/// the memory order of `statement`'s left side as can be.
std::optional<Schedule> findSchedule(const Statement &statement,
                                     llvm::ArrayRef<Dependence> dependences);

/// Whether a guard is worth making for `dependence`. One with constant
/// distances fails for all but tiny extents.
bool isWorthTesting(const Dependence &dependence);

/// Beyond this, the tests cost more code than they save time.
constexpr size_t maxGuardClauses = 24;

} // namespace spruce

#endif // SPRUCE_PLAN_PLAN_H
