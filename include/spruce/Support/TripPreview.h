//===- TripPreview.h - Compute a loop's values ahead of it ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_TRIPPREVIEW_H
#define SPRUCE_SUPPORT_TRIPPREVIEW_H

#include "mlir/IR/IRMapping.h"
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Builds copies of the values that one trip of a loop would compute.
class TripPreview {
public:
  TripPreview(CodeBuilder &builder, LoopVariation &variation)
      : builder(builder), variation(variation) {}

  /// Chooses the trip. A value that is invariant needs no index.
  void setIndex(mlir::Value index, mlir::Value value) {
    copies.map(index, value);
  }

  /// The variation of `value` must say that it is available.
  mlir::Value get(mlir::Value value);

  /// Whether nothing that `get` has computed from the index wrapped around. If
  /// that holds in two trips, linear values are linear between them.
  mlir::Value emitIsExact();

private:
  CodeBuilder &builder;
  LoopVariation &variation;
  mlir::IRMapping copies;
  /// The copies of arithmetic and conversions that move with the index.
  llvm::SmallVector<mlir::Operation *> moving;
};

} // namespace spruce

#endif // SPRUCE_SUPPORT_TRIPPREVIEW_H
