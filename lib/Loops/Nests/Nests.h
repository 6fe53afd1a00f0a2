//===- Nests.h - What the rewrites of nests share ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_LOOPS_NESTS_NESTS_H
#define SPRUCE_LIB_LOOPS_NESTS_NESTS_H

#include "spruce/Analysis/IterationSpace.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Tuning/CostModel.h"

namespace spruce {

/// For each index of `nest`, what the accesses in `scope` would cost in a trip
/// if that index ran innermost. It is zero for one that moves none of them.
llvm::SmallVector<double, 3> getIndexCosts(NestOp nest, mlir::Operation *scope,
                                           MemoryAnalysis &analysis,
                                           const CostModel &costs);

/// How often the index at `place` runs, if its bounds are constants.
std::optional<int64_t> getTrips(NestOp nest, unsigned place);

/// Whether the index at `place` has so few trips that LLVM unrolls it whole.
bool isUnrolled(NestOp nest, unsigned place);

/// Whether the program wrote `nest` as DO loops.
inline bool isDoNest(NestOp nest) {
  return !nest.getIndices().front().getType().isIndex();
}

/// Whether the subscripts in `nest` stay within their bounds, and so show which
/// elements it touches. A reduction's may run on into the next columns.
inline bool hasTrueSubscripts(NestOp nest) {
  return (isDoNest(nest) || nest.getScheduled()) &&
         !nest->hasAttr(marks::joined);
}

/// Whether other loops may take the place of `nest`, and are worth having.
bool canRestructure(NestOp nest);

/// What `value` is inside any parentheses.
mlir::Value stripParentheses(mlir::Value value);

/// Whether each trip of an innermost `nest` waits for arithmetic on reals in
/// the one before, whose order may not change.
bool hasChain(NestOp nest, const ModuleFacts &facts);

/// What forbids any other order of `nest`'s iterations, dependences aside.
llvm::StringRef findObstacleToReordering(NestOp nest, const ModuleFacts &facts);

/// Whether what is `assumed` holds, ahead of `space`'s loop.
mlir::Value emitTest(CodeBuilder &builder, IterationSpace &space,
                     const IterationSpace::Assumptions &assumed);

/// Keeps a cold copy of `nest` as it is, for where `condition` fails.
void runOnlyIf(CodeBuilder &builder, NestOp nest, mlir::Value condition);

/// The same for where what is `assumed` fails, if anything is.
void runOnlyIf(NestOp nest, IterationSpace &space,
               const IterationSpace::Assumptions &assumed);

/// Moves the last `count` indices of `nest` to a nest inside it, and returns
/// that. If they are all, it returns `nest`.
NestOp splitOff(NestOp nest, unsigned count);

/// The types of `indices` for a nest that takes their place, and that later
/// steps are to treat as a DO nest.
llvm::SmallVector<mlir::Type> getDoTypes(mlir::ValueRange indices);

/// Drops what the nests under `root` promise the vectorizer.
void forgetVectors(mlir::Operation *root);

/// Erases what computes nothing that is used under `root`.
void eraseUnused(mlir::Operation *root);

} // namespace spruce

#endif // SPRUCE_LIB_LOOPS_NESTS_NESTS_H
