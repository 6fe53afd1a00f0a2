//===- Orders.h - What decides the order of a nest --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_LOOPS_ORDERS_H
#define SPRUCE_LIB_LOOPS_ORDERS_H

#include "spruce/Analysis/IterationSpace.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Tuning/CostModel.h"

namespace spruce {

/// For each index of `nest`, what the accesses in `scope` would cost in a trip
/// if that index ran innermost. It is zero for one that moves none of them.
llvm::SmallVector<double, 3> getIndexCosts(NestOp nest, mlir::Operation *scope,
                                           MemoryAnalysis &analysis,
                                           const CostModel &costs);

/// Whether the index at `place` has so few trips that LLVM unrolls it whole.
bool isUnrolled(NestOp nest, unsigned place);

/// What forbids any other order of `nest`'s iterations, dependences aside.
llvm::StringRef findObstacleToReordering(NestOp nest, const ModuleFacts &facts);

/// Whether the variables of each pair are disjoint, ahead of `space`'s loop.
mlir::Value emitApart(CodeBuilder &builder, IterationSpace &space,
                      const IterationSpace::Pairs &pairs);

/// Has the innermost loop of a DO nest run on through the next ones, wherever
/// its columns turn out to follow one another in memory. Returns whether it
/// may.
bool tryJoiningColumns(NestOp nest, const ModuleFacts &facts);

/// If `nest` goes down the columns and the nests in it along the rows, gives it
/// a version in which one of its indices runs inside those. Returns whether it
/// did. With `isForced`, it does so wherever that is legal.
bool trySinking(NestOp nest, const ModuleFacts &facts, const CostModel &costs,
                bool isForced);

} // namespace spruce

#endif // SPRUCE_LIB_LOOPS_ORDERS_H
