//===- ReuseLoads.h - Load each integer and descriptor once ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ARRAYS_REUSELOADS_H
#define SPRUCE_ARRAYS_REUSELOADS_H

#include "spruce/Analysis/ModuleFacts.h"

namespace spruce {

/// What spruce-reuse-loads does, for one procedure.
void reuseLoads(mlir::func::FuncOp procedure, const ModuleFacts &facts);

} // namespace spruce

#endif
