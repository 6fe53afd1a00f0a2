//===- Checker.h - What the kinds of check share ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_CHECKER_H
#define SPRUCE_SUPPORT_CHECKER_H

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Builds spruce.check operations for one operation, at first just before it.
class Checker : public CodeBuilder {
public:
  Checker(mlir::Operation *op, MemoryAnalysis &analysis)
      : CodeBuilder(op), op(op), analysis(analysis) {}

  /// In `message`, `{0}`, `{1}` and `{2}` stand for the three values. A check
  /// that is sure to pass is left out.
  void requireWithin(mlir::Value value, mlir::Value lower, mlir::Value upper,
                     const llvm::Twine &message, mlir::Value isActive = {});
  void requireEqual(mlir::Value a, mlir::Value b, const llvm::Twine &message) {
    requireWithin(a, b, b, message);
  }
  void requireNonzero(mlir::Value value, const llvm::Twine &message) {
    if (fir::getIntIfConstant(value).value_or(0) == 0)
      forbid(equal(toIndex(value), index(0)), message);
  }
  /// Stops the program if `condition` holds. A note only prints.
  void forbid(mlir::Value condition, const llvm::Twine &message,
              bool isNote = false);

  /// Runs `check` before the array operation that `op` is a step of, if `used`
  /// are known there, and otherwise before `op`.
  void outsideLoop(mlir::ValueRange indices, mlir::ValueRange used,
                   llvm::function_ref<void()> check);

private:
  mlir::Operation *op;
  MemoryAnalysis &analysis;
};

/// If `index` runs over a whole dimension of an array operation, and so is no
/// subscript of the user's, that dimension's extent.
mlir::Value getSweptExtent(mlir::Value index);

} // namespace spruce

#endif // SPRUCE_SUPPORT_CHECKER_H
