//===- DependenceGraph.h - What order the iterations of a nest need -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_DEPENDENCEGRAPH_H
#define SPRUCE_ANALYSIS_DEPENDENCEGRAPH_H

#include "spruce/Analysis/Dependence.h"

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
  /// Outer loops carry every dependence that there is.
  bool isInnermostParallel = false;
  /// The innermost loop and that of this dimension run in square tiles.
  std::optional<unsigned> tiledWith = {};
  int64_t tileSize = 0;
  /// The innermost loop may run on into the next columns.
  bool joinsColumns = false;
};

/// Holds if at least one test of each clause does.
using Guard = llvm::SmallVector<llvm::SmallVector<RuntimeTest, 0>, 0>;

/// The dependences that one iteration of a nest carries to another, whether the
/// nest stands for array statements or for DO loops. An edge's first access
/// must run no later than its second.
class DependenceGraph {
public:
  /// Adds `dependence` as an edge, if it is carried. Returns whether it is.
  bool add(Dependence dependence);
  /// The same for two accesses of a sequential nest, where whichever comes
  /// first in the order of the dimensions must stay first.
  void addInSourceOrder(Dependence dependence);
  void include(const DependenceGraph &other) { edges.append(other.edges); }

  llvm::ArrayRef<Dependence> getEdges() const { return edges; }
  bool empty() const { return edges.empty(); }

  /// Replaces with clauses of `guard` the edges that run time is likely to rule
  /// out, or with `isForced` all that it can.
  void moveToGuard(Guard &guard, bool isForced = false);

  enum class Freedom { None, Permute, PermuteAndReverse };
  /// Loops along which no edge goes back in time, as near to the `preferred`
  /// order as can be. That lists the dimensions from the outermost inwards.
  std::optional<Schedule> findSchedule(llvm::ArrayRef<unsigned> preferred,
                                       Freedom freedom) const;

private:
  llvm::SmallVector<Dependence, 0> edges;
};

} // namespace spruce

#endif // SPRUCE_ANALYSIS_DEPENDENCEGRAPH_H
