//===- Cleanup.h - Erasing an operation with what served it ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_CLEANUP_H
#define SPRUCE_SUPPORT_CLEANUP_H

#include "mlir/IR/Operation.h"

namespace spruce {

/// Erases `op`, and what only served to prepare its operands.
void eraseWithPreparation(mlir::Operation *op);

} // namespace spruce

#endif // SPRUCE_SUPPORT_CLEANUP_H
