//===- ReductionBlocks.h - Reductions in independent blocks -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_INTRINSICS_REDUCTIONBLOCKS_H
#define SPRUCE_INTRINSICS_REDUCTIONBLOCKS_H

#include "ReductionGroups.h"
#include "spruce/Intrinsics/Reducer.h"

namespace spruce {

/// Where -fparallel asks for it, gives `group` a version that reduces blocks of
/// its elements apart, and then their results. Returns the groups that take its
/// place, or else itself.
llvm::SmallVector<ReductionGroup> reduceInBlocks(const ReductionGroup &group);

} // namespace spruce

#endif // SPRUCE_INTRINSICS_REDUCTIONBLOCKS_H
