//===- Walks.h - Questions about how operations nest ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_WALKS_H
#define SPRUCE_ANALYSIS_WALKS_H

#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/Dialect/SpruceOps.h"

namespace spruce {

/// The operations of some kinds under `root`, inner ones first, in a list that
/// rewriting them does not disturb.
template <typename Op, typename... Others>
auto collect(mlir::Operation *root) {
  using Element =
      std::conditional_t<sizeof...(Others) == 0, Op, mlir::Operation *>;
  llvm::SmallVector<Element> found;
  root->walk([&](mlir::Operation *op) {
    if constexpr (std::is_same_v<Op, mlir::Operation *>)
      found.push_back(op);
    else if (llvm::isa<Op, Others...>(op))
      found.push_back(Element(op));
  });
  return found;
}

/// Whether `test` holds for some operation strictly inside `root`.
inline bool holds(mlir::Operation *root,
                  llvm::function_ref<bool(mlir::Operation *)> test) {
  return root
      ->walk([&](mlir::Operation *op) {
        return op != root && test(op) ? mlir::WalkResult::interrupt()
                                      : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

/// The same, for an operation of one of some kinds.
template <typename... Ops>
bool holds(mlir::Operation *root) {
  return holds(root, [](mlir::Operation *op) { return llvm::isa<Ops...>(op); });
}

inline size_t countOperations(mlir::Operation *root) {
  size_t count = 0;
  root->walk([&](mlir::Operation *) { ++count; });
  return count;
}

/// Whether `loop` holds nothing but simple operations and branches.
inline bool isInnermost(mlir::Operation *loop) {
  return !holds(loop, [](mlir::Operation *op) {
    return op->getNumRegions() != 0 && !llvm::isa<fir::IfOp>(op);
  });
}

/// Whether `op` or something in it defines `value`.
inline bool isDefinedIn(mlir::Value value, mlir::Operation *op) {
  return op->isAncestor(value.getParentRegion()->getParentOp());
}

/// Whether the regions of `op` run where it stands, in its thread and frame.
inline bool runsInPlace(mlir::Operation *op) {
  return llvm::isa<fir::DoLoopOp, fir::IterWhileOp, fir::IfOp,
                   hlfir::ElementalOp, hlfir::EvaluateInMemoryOp, SweepOp,
                   ReduceOp, NestOp>(op);
}

/// Whether `op` is part of an OpenMP construct.
inline bool isConstruct(mlir::Operation *op) {
  return llvm::isa_and_nonnull<mlir::omp::OpenMPDialect>(op->getDialect());
}

} // namespace spruce

#endif // SPRUCE_ANALYSIS_WALKS_H
