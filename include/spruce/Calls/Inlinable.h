//===- Inlinable.h - Which procedures can be inlined ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_CALLS_INLINABLE_H
#define SPRUCE_CALLS_INLINABLE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spruce {

/// Why no call of `procedure` is inlined before fusion; nothing if some may be.
/// It looks at the body alone, as lowered or as raised, and stops at the limit
/// on its size.
llvm::StringRef findObstacleToInlining(mlir::func::FuncOp procedure);

inline bool isWorthInlining(mlir::func::FuncOp procedure) {
  return findObstacleToInlining(procedure).empty();
}

} // namespace spruce

#endif
