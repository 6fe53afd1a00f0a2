//===- Plan.h - How array statements run ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Plans are plain data. Making one never changes the IR.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ARRAYS_PLAN_PLAN_H
#define SPRUCE_ARRAYS_PLAN_PLAN_H

#include "spruce/Arrays/Plan/Statement.h"
#include "spruce/Tuning/CostModel.h"

namespace spruce {

/// Where the right side's values go on their way to the left side.
enum class Storage {
  InPlace,
  /// In place, with the direction of one loop picked at run time.
  EitherDirection,
  /// One memmove, which allows any overlap.
  Move,
  /// Each element together with its mirror image, which is the one other that
  /// it uses. Both are computed, and then both stored.
  Mirrored,
  /// The same for all the elements along some short dimensions.
  Together,
  /// A buffer of two slices along the last dimension.
  Window,
  /// A buffer of the whole right side. This is always legal.
  Temporary,
};

struct StatementPlan {
  /// Scalars in the left side that the right side uses, to be copied first.
  llvm::SmallVector<mlir::Value, 0> preloads;
  /// Elements of the left side that the right side uses throughout some
  /// dimension, to be copied first to a buffer of the other `dimensions`.
  struct Saved {
    mlir::Value address;
    unsigned dimensions;
  };
  llvm::SmallVector<Saved, 0> saved;

  /// Where the guard holds, the statement runs in place, whatever `storage`
  /// says.
  Guard guard;
  Storage storage = Storage::InPlace;
  /// For running in place.
  Schedule schedule;

  /// For EitherDirection: the loop of `dimension` runs forward unless
  /// `distance` is negative.
  unsigned dimension = 0;
  LinearForm distance;
  /// What all the rest takes for granted. Where it fails, a temporary is used.
  Guard conditions;

  /// For Mirrored and Together: a temporary is used unless `exchanges` holds.
  /// `dimensions` are those that are reversed, or exchanged, or short.
  Guard exchanges;
  llvm::SmallVector<unsigned, 2> dimensions;
  bool isTransposed = false;
  /// For a transposition: how many rows are taken at a time.
  int64_t rows = 0;

  /// For Window: the thickness of a slice.
  int64_t slice = 0;
  /// For Window: nor does a use reach further ahead than one slice.
  bool isBanded = false;
  /// For Temporary: the assignment changes which elements are assigned.
  bool storesAddresses = false;

  /// Why the plan is not simply a forward loop.
  std::string reason;

  bool usesBuffer() const {
    return storage == Storage::Window || storage == Storage::Temporary;
  }
  /// Whether no test can spare it a copy of the whole right side.
  bool isSlow() const { return storage == Storage::Temporary && guard.empty(); }

  /// The text of the user's remark.
  std::string describe() const;
};

/// Neighbouring statements that share one loop nest.
struct GroupPlan {
  struct Member {
    Statement statement;
    /// How the statement runs alone, if the group's conditions fail.
    StatementPlan plan;
  };

  llvm::SmallVector<Member, 0> members;
  Schedule schedule;
  Guard guard;
  /// Extents that the guard must also find equal.
  llvm::SmallVector<std::pair<mlir::Value, mlir::Value>, 0> equalExtents;
  /// Arrays whose element stays in a scalar throughout an iteration.
  struct Held {
    /// The first store to the array, and the address in every access.
    StatementAccess store;
    llvm::DenseSet<mlir::Value> addresses;
    /// Nothing else uses the array, so it is never loaded or stored.
    bool isContracted;
  };
  llvm::SmallVector<Held, 0> held;
};

struct PlanOptions {
  const CostModel &costs;
  PlanChoice choice = PlanChoice::Cheapest;
  /// The loops are to be shared among threads, and must stay one plain nest.
  bool isShared = false;
  /// Statements share a nest only if its iterations stay independent.
  bool keepsParallel = false;
};

StatementPlan planStatement(const Statement &statement,
                            MemoryAnalysis &analysis, PlanOptions options);

/// Plans `first`, together with as many of the following statements as gain
/// from sharing its loops.
GroupPlan planGroup(SweepOp first, MemoryAnalysis &analysis,
                    PlanOptions options);

/// Loops that keep to `graph`, as near to the memory order of `statement`'s
/// left side as can be.
std::optional<Schedule> findSchedule(const Statement &statement,
                                     const DependenceGraph &graph,
                                     const CostModel &costs);

} // namespace spruce

#endif // SPRUCE_ARRAYS_PLAN_PLAN_H
