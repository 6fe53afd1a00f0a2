//===- Environment.h - Where flags and modes can be observed --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_ENVIRONMENT_H
#define SPRUCE_SUPPORT_ENVIRONMENT_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spruce {

/// The floating-point operations of a strict procedure must raise the
/// exceptions of its source and no others, and follow the rounding mode. The
/// mark becomes LLVM's `strictfp` attribute.
inline void markStrict(mlir::func::FuncOp procedure) {
  mlir::Builder builder(procedure);
  llvm::SmallVector<mlir::Attribute> attributes;
  if (auto others = procedure->getAttrOfType<mlir::ArrayAttr>("passthrough"))
    llvm::append_range(attributes, others);
  attributes.push_back(builder.getStringAttr("strictfp"));
  procedure->setAttr("passthrough", builder.getArrayAttr(attributes));
}

inline bool isInStrictProcedure(mlir::Operation *op) {
  auto procedure = mlir::dyn_cast<mlir::func::FuncOp>(op);
  if (!procedure)
    procedure = op->getParentOfType<mlir::func::FuncOp>();
  auto attributes =
      procedure ? procedure->getAttrOfType<mlir::ArrayAttr>("passthrough")
                : nullptr;
  return attributes &&
         llvm::is_contained(
             attributes, mlir::StringAttr::get(op->getContext(), "strictfp"));
}

/// Whether the options let any operation under `root` take `liberty`.
inline bool allowsFastMath(mlir::Operation *root,
                           mlir::arith::FastMathFlags liberty) {
  return root
      ->walk([&](mlir::arith::ArithFastMathInterface op) {
        auto flags = op.getFastMathFlagsAttr();
        return flags && bitEnumContainsAny(flags.getValue(), liberty)
                   ? mlir::WalkResult::interrupt()
                   : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace spruce

#endif // SPRUCE_SUPPORT_ENVIRONMENT_H
