//===- IterationSpace.h - A loop's accesses, in terms of its indices ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_ITERATIONSPACE_H
#define SPRUCE_ANALYSIS_ITERATIONSPACE_H

#include "spruce/Analysis/DependenceGraph.h"
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Dialect/SpruceOps.h"

namespace spruce {

/// Gives the subscripts in a spruce.nest or a fir.do_concurrent.loop the form
/// that a sweep's have, so that one dependence test serves for all.
class IterationSpace {
public:
  /// The first `fixed` indices are held still, and are no dimensions. The
  /// indices of the `inner` nests are further dimensions. Each of those lies in
  /// the one before, and its bounds are invariant in `loop`.
  IterationSpace(mlir::Operation *loop, MemoryAnalysis &analysis,
                 unsigned fixed = 0, llvm::ArrayRef<NestOp> inner = {});

  /// The same access, with each subscript in terms of the iterations' numbers.
  Access describe(Access access);
  /// A described access as it will be one trip later along `dimension`.
  Access advance(Access access, unsigned dimension);
  /// What a described subscript gains in each trip along `dimension`, if that
  /// is the same everywhere.
  std::optional<LinearForm> getStride(const LinearForm &position,
                                      unsigned dimension) const;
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

  /// What a test ahead of the loop must find.
  struct Assumptions {
    /// The variables of each pair share no byte.
    llvm::SetVector<std::pair<mlir::Value, mlir::Value>> apart;
    /// No two iterations have the same value of a linearized subscript.
    Guard strides;

    size_t size() const { return apart.size() + strides.size(); }
    bool empty() const { return size() == 0; }
  };
  /// Among such accesses, for iterations that run in order. There is none if
  /// the accesses are too many to compare. With `assumed`, what a test can rule
  /// out is listed there, and gives no edge. Nor does a pair that it `ignores`.
  std::optional<DependenceGraph>
  getGraph(llvm::ArrayRef<Access> accesses, Assumptions *assumed = nullptr,
           llvm::function_ref<bool(const Access &, const Access &)> ignores =
               nullptr);

  /// If only tests of their ranges stand between `accesses` and independence,
  /// those tests. Their symbols are invariant, but may be defined in the loop.
  std::optional<Guard> findGuard(llvm::ArrayRef<Access> accesses) const;

private:
  void addDimensions(mlir::Operation *owner, mlir::ValueRange all,
                     unsigned fixed);
  unsigned countDimensionsAround(mlir::Operation *op) const;
  mlir::Value findWhole(const Access &access);
  bool assumeOneToOne(const Access &access, Guard &guard);
  LinearForm describe(const LinearForm &form);
  LinearForm describe(const Symbol &symbol);
  void addUpperBounds(const LinearForm &form, unsigned depth,
                      llvm::SmallVectorImpl<LinearForm> &bounds);
  LinearForm describeInnerIndex(NestOp owner, unsigned place);
  std::optional<LinearForm> findStrip(const Subscript &subscript,
                                      unsigned dimension) const;
  bool keepToStrips(const Access &first, const Access &second,
                    unsigned dimension) const;

  /// The index of a dimension, and its step.
  struct Stepping {
    LinearForm index, step;
  };
  /// The values of an index that is no dimension. It exceeds none of `lasts`.
  struct InnerRange {
    LinearForm first;
    llvm::SmallVector<LinearForm, 2> lasts;
  };

  mlir::Operation *loop;
  MemoryAnalysis &analysis;
  LoopVariation variation;
  llvm::SmallVector<NestOp, 2> inner;
  llvm::SmallVector<LinearForm, 3> extents;
  /// Bit d is set if only run time knows the step of dimension d.
  unsigned unknownSteps = 0;
  llvm::SmallVector<Stepping, 3> steppings;
  llvm::DenseMap<const Symbol *, InnerRange> innerRanges;
  llvm::DenseMap<const Symbol *, LinearForm> forms;
  llvm::SmallDenseMap<mlir::Value, LinearForm> indices;
};

} // namespace spruce

#endif // SPRUCE_ANALYSIS_ITERATIONSPACE_H
