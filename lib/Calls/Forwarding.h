//===- Forwarding.h - Read an expression, not its copy --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_FORWARDING_H
#define SPRUCE_LIB_CALLS_FORWARDING_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// The uses of an array whose lower bounds are one, if they only read its shape
/// and its elements.
class ElementReads {
public:
  /// Adds the uses of `array`. Returns false if one of them does anything else.
  bool add(mlir::Value array);
  /// Has them all read `expression`, the array's value, instead.
  void forward(mlir::Value expression);

private:
  llvm::SmallVector<fir::LoadOp> loads;
  llvm::SmallVector<fir::BoxDimsOp> inquiries;
  /// What leads to those, each after its operands.
  llvm::SmallVector<mlir::Operation *> views;
};

/// If `result` holds a function's result, the call that destroys it after use.
fir::CallOp findDestruction(fir::AllocaOp result);

} // namespace spruce

#endif // SPRUCE_LIB_CALLS_FORWARDING_H
