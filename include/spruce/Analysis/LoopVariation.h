//===- LoopVariation.h - How a value varies in a loop ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_LOOPVARIATION_H
#define SPRUCE_ANALYSIS_LOOPVARIATION_H

#include "spruce/Analysis/MemoryAnalysis.h"

namespace spruce {

/// How a value changes from one trip of a loop to another.
struct Variation {
  /// What the value gains when one of the loop's indices gains one. An entry is
  /// empty if the value moves with that index by an amount that is no constant.
  llvm::SmallVector<std::optional<int64_t>, 3> slopes;
  /// The value is a sum of invariant multiples of the indices and an invariant,
  /// for as long as no step of its computation wraps. Without this, `slopes`
  /// only hints at the indices that it moves with.
  bool isLinear = false;
  /// Its computation can be repeated ahead of the loop, for any indices.
  bool isAvailable = false;

  bool movesWith(unsigned index) const { return slopes[index] != 0; }
  bool isInvariant() const;
  bool canHoist() const { return isAvailable && isInvariant(); }
};

/// The variation of the values in a spruce.nest, a fir.do_loop, a
/// fir.do_concurrent.loop or an outermost hlfir.forall. Answers are cached, as
/// in `MemoryAnalysis`.
class LoopVariation {
public:
  /// Where the client would put code that it takes out of the loop.
  enum class Placement {
    /// Ahead of the loop, which may turn out to have no trips.
    Unguarded,
    /// Ahead of the loop, under a test that it has trips.
    Guarded,
  };

  LoopVariation(mlir::Operation *loop, MemoryAnalysis &analysis,
                Placement placement = Placement::Unguarded);

  Variation get(mlir::Value value);
  /// The variation of a subscript that `analysis` has described.
  Variation get(const LinearForm &form);

  /// Whether `form`, which is invariant, can be computed ahead of the loop.
  bool canHoist(const LinearForm &form);

  /// Takes `value` for one that can be hoisted, which the client will see to.
  /// Nothing that depends on it may have been asked about.
  void assumeInvariant(mlir::Value value);
  /// Takes these for all that the loop writes. Nothing may have been asked yet.
  void assumeWrites(llvm::SmallVector<Access, 0> all) {
    writes = std::move(all);
  }

  /// The value of which `value` is a copy in each trip: what the trip has
  /// stored in a scalar that it loads, or the index for a DO variable.
  mlir::Value getOrigin(mlir::Value value);

  /// One value for all those that are computed as the invariant `value` is.
  mlir::Value getRepresentative(mlir::Value value);

  llvm::ArrayRef<mlir::Value> getIndices() const { return indices; }
  bool isInside(mlir::Value value) const {
    // The wrapper of a DO CONCURRENT declares its indices.
    mlir::Operation *statement =
        llvm::isa<fir::DoConcurrentLoopOp>(loop) ? loop->getParentOp() : loop;
    return statement->isAncestor(value.getParentRegion()->getParentOp());
  }

private:
  Variation makeUniform(bool isLinear, bool isAvailable) const;
  Variation compute(mlir::Value value);
  Variation computeLoad(fir::LoadOp load);
  Variation computeResult(mlir::Operation *op);
  Variation get(const Symbol &symbol);
  bool areEqual(mlir::Value a, mlir::Value b);
  bool canRunAhead(mlir::Operation *op);
  bool isDoVariable(mlir::Value value);
  mlir::Operation *findLastAssignment(fir::LoadOp load);
  llvm::ArrayRef<Access> getWrites();

  mlir::Operation *loop;
  MemoryAnalysis &analysis;
  Placement placement;
  llvm::SmallVector<mlir::Value, 3> indices, representatives;
  llvm::DenseMap<mlir::Value, Variation> variations;
  std::optional<llvm::SmallVector<Access, 0>> writes;
  /// The first operation of the body that may end the program.
  std::optional<mlir::Operation *> firstExit;
};

} // namespace spruce

#endif // SPRUCE_ANALYSIS_LOOPVARIATION_H
