//===- ReductionGroups.h - What a reduction has around it -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_INTRINSICS_REDUCTIONGROUPS_H
#define SPRUCE_LIB_INTRINSICS_REDUCTIONGROUPS_H

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Neighbouring reductions with equal extents.
using ReductionGroup = llvm::SmallVector<ReduceOp, 2>;

/// Brings after `first` the reductions that can share its pass, and adds them
/// to those that are `taken`.
ReductionGroup gatherReductions(ReduceOp first, MemoryAnalysis &analysis,
                                llvm::DenseSet<mlir::Operation *> &taken);

/// Whether `op` goes along a row, and the loop around it down the columns. That
/// loop can then run inside, which serves better than lanes do.
bool crossesOuterLoop(ReduceOp op, MemoryAnalysis &analysis);

/// Whether the indices of `op` do nothing but pick the elements of arrays,
/// which this adds to `variables`.
bool findElementwiseOperands(ReduceOp op, MemoryAnalysis &analysis,
                             llvm::SetVector<mlir::Value> &variables);

} // namespace spruce

#endif // SPRUCE_LIB_INTRINSICS_REDUCTIONGROUPS_H
