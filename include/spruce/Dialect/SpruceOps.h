//===- SpruceOps.h - Spruce's own operations ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIALECT_SPRUCEOPS_H
#define SPRUCE_DIALECT_SPRUCEOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "spruce/Dialect/Marks.h"

#include "spruce/Dialect/SpruceDialect.h.inc"
#define GET_OP_CLASSES
#include "spruce/Dialect/SpruceOps.h.inc"

namespace spruce {

/// What a region of a sweep or a reduction gives.
inline mlir::Value getYielded(mlir::Region &region) {
  return region.front().getTerminator()->getOperand(0);
}

} // namespace spruce

#endif // SPRUCE_DIALECT_SPRUCEOPS_H
