//===- Remarks.h - What passes tell the user ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_REMARKS_H
#define SPRUCE_SUPPORT_REMARKS_H

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "spruce/Dialect/Marks.h"

namespace spruce {

/// A message ends with the option that turns it on.
constexpr llvm::StringLiteral remarkTag = "[-Rpass=spruce-array]";
constexpr llvm::StringLiteral missedRemarkTag = "[-Rpass-missed=spruce-array]";
constexpr llvm::StringLiteral offloadRemarkTag = "[-Rpass=spruce-offload]";
constexpr llvm::StringLiteral missedOffloadRemarkTag =
    "[-Rpass-missed=spruce-offload]";
constexpr llvm::StringLiteral concurrentWarningTag =
    "[-fdo-concurrent-to-openmp]";

/// Whether `loc` is in a body from another file, which has no line numbers.
/// That file's own compilation reports on it.
inline bool isImported(mlir::Location loc) {
  auto place = loc->findInstanceOf<mlir::FileLineColLoc>();
  return place && place.getLine() == 0;
}

/// Tells the user of a decision, under -Rpass=spruce-array.
inline void tellDecision(mlir::Location loc, const llvm::Twine &text) {
  mlir::emitRemark(loc) << text << ' ' << remarkTag;
}

/// Tells the user why code takes a slow path, under -Rpass-missed=spruce-array.
/// That is a decision too, so -Rpass shows it as well.
inline void tellMissed(mlir::Location loc, const llvm::Twine &text) {
  mlir::emitRemark(loc) << text << ' ' << missedRemarkTag;
}

/// Records why the temporary that `op` makes is needed, unless that is known.
inline void setReason(mlir::Operation *op, const llvm::Twine &reason) {
  if (!op->hasAttr(marks::reason))
    op->setAttr(marks::reason, mlir::StringAttr::get(op->getContext(), reason));
}

} // namespace spruce

#endif // SPRUCE_SUPPORT_REMARKS_H
