//===- Reductions.h - The loops of a reduction ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_EMIT_REDUCTIONS_H
#define SPRUCE_EMIT_REDUCTIONS_H

#include "spruce/Emit/Reducer.h"

namespace spruce {

/// The elements to reduce.
struct Elements {
  using Function = std::function<mlir::Value(mlir::ValueRange)>;

  Values extents;
  Function value;
  /// Gives an i1. Null if every element counts.
  Function mask = nullptr;

  /// Those along `dimension`, at the indices `across` in the other dimensions.
  Elements getLine(unsigned dimension, mlir::ValueRange across) const;
};

/// Which reductions may run in vector lanes.
struct LanePolicy {
  /// Those whose result does not depend on it.
  bool exact = false;
  /// Sums and products of real numbers too, which then round differently.
  bool reassociated = false;
};

/// Reduces all the elements to one value. A position counts them in array
/// element order.
mlir::Value emitReduction(CodeBuilder &builder, const Reducer &reducer,
                          const Elements &elements, LanePolicy lanes);

/// Stores the reduction of each line along `dimension`, which is not the first,
/// in `result`. The elements are visited in memory order.
void emitReductionAlong(CodeBuilder &builder, const Reducer &reducer,
                        const Elements &elements, unsigned dimension,
                        hlfir::Entity result);

} // namespace spruce

#endif // SPRUCE_EMIT_REDUCTIONS_H
