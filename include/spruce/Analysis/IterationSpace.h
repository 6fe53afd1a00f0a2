//===- IterationSpace.h - A loop's accesses, in terms of its indices ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_ITERATIONSPACE_H
#define SPRUCE_ANALYSIS_ITERATIONSPACE_H

#include "spruce/Analysis/DependenceGraph.h"
#include "spruce/Analysis/LoopVariation.h"

namespace spruce {

/// Gives the subscripts in a spruce.nest or a fir.do_concurrent.loop the form
/// that a sweep's have, so that one dependence test serves for all.
class IterationSpace {
public:
  /// The first `fixed` indices are held still, and are no dimensions.
  IterationSpace(mlir::Operation *loop, MemoryAnalysis &analysis,
                 unsigned fixed = 0);

  /// The same access, with each subscript in terms of the iterations' numbers.
  Access describe(Access access);
  LoopVariation &getVariation() { return variation; }

  /// Whether `op` is a branch or a nest that goes one way in all iterations.
  bool isUniform(mlir::Operation *op);

  /// A nest's accesses, so described, but for those to its private scalars,
  /// which go to `privates`. Each access to such a scalar follows, or is, a
  /// definition that every iteration makes alike.
  llvm::SmallVector<Access, 0>
  getSharedAccesses(llvm::SmallVectorImpl<Access> *privates = nullptr);
  /// Between two accesses that `describe` has given.
  Dependence getDependence(const Access &first, const Access &second) const;
  /// Among such accesses, for iterations that run in order. There is none if
  /// the accesses are too many to compare. With `apart`, variables that only
  /// may overlap are listed there, for a test ahead of the loop, and give no
  /// edge.
  using Pairs = llvm::SetVector<std::pair<mlir::Value, mlir::Value>>;
  std::optional<DependenceGraph> getGraph(llvm::ArrayRef<Access> accesses,
                                          Pairs *apart = nullptr);

  /// If only tests of their ranges stand between `accesses` and independence,
  /// those tests. Their symbols are invariant, but may be defined in the loop.
  std::optional<Guard> findGuard(llvm::ArrayRef<Access> accesses) const;

private:
  mlir::Value findWhole(const Access &access);
  LinearForm describe(const LinearForm &form);
  LinearForm describe(const Symbol &symbol);

  mlir::Operation *loop;
  MemoryAnalysis &analysis;
  LoopVariation variation;
  llvm::SmallVector<LinearForm, 3> extents;
  /// Bit d is set if only run time knows the step of dimension d.
  unsigned unknownSteps = 0;
  llvm::DenseMap<const Symbol *, LinearForm> forms;
  llvm::SmallDenseMap<mlir::Value, LinearForm> indices;
};

} // namespace spruce

#endif // SPRUCE_ANALYSIS_ITERATIONSPACE_H
