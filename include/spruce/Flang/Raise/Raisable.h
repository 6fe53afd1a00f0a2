//===- Raisable.h - What raising takes ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_RAISE_RAISABLE_H
#define SPRUCE_FLANG_RAISE_RAISABLE_H

#include "mlir/IR/Operation.h"

namespace spruce {

/// Whether spruce-raise-intrinsics would make a spruce.intrinsic of `op`.
bool isRaisableIntrinsic(mlir::Operation *op);

} // namespace spruce

#endif // SPRUCE_FLANG_RAISE_RAISABLE_H
