//===- Passes.h - The array passes ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_TRANSFORMS_PASSES_H
#define SPRUCE_TRANSFORMS_PASSES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "spruce/Dialect/SpruceOps.h"

namespace spruce {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "spruce/Transforms/Passes.h.inc"

/// The operations of some kinds under `root`, inner ones first, in a list that
/// rewriting them does not disturb.
template <typename Op, typename... Others>
auto collect(mlir::Operation *root) {
  using Element =
      std::conditional_t<sizeof...(Others) == 0, Op, mlir::Operation *>;
  llvm::SmallVector<Element> found;
  root->walk([&](mlir::Operation *op) {
    if (llvm::isa<Op, Others...>(op))
      found.push_back(Element(op));
  });
  return found;
}

} // namespace spruce

#endif // SPRUCE_TRANSFORMS_PASSES_H
