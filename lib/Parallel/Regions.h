//===- Regions.h - Code that each of several threads runs -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A region is a fir.if whose condition, like the number of its thread, comes
// from a placeholder. To other passes it is ordinary code that may or may not
// run.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_REGIONS_H
#define SPRUCE_PARALLEL_REGIONS_H

#include "Parts.h"

namespace spruce::parallel {

/// Builds a region, for which `body` gets the thread's part. If `work` is given
/// and is modest, the runtime uses threads only while they pay.
void makeRegion(CodeBuilder &builder, mlir::Value work,
                llvm::function_ref<void(Part)> body);
bool isRegion(mlir::Operation *op);
/// Notes which of the stack storage of `procedure` its regions may share. What
/// later passes add for a region is each thread's own.
void markSharedStorage(mlir::func::FuncOp procedure);
/// In a region, waits until all its threads have come here.
void waitForThreads(CodeBuilder &builder, Part part);

/// Moves the code of `block` to the end of `function`. Values that only name or
/// describe others are made again there, and with `remakesViews` so are
/// addresses and descriptors. Returns the values that are still from outside.
llvm::SetVector<mlir::Value> moveInto(mlir::func::FuncOp function,
                                      mlir::Block &block, bool remakesViews);

/// Whether `value` may be the descriptor of an absent argument.
bool mayBeAbsentBox(mlir::Value value);

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_REGIONS_H
