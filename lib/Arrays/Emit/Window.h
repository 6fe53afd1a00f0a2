//===- Window.h - Assignment through a rolling window -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ARRAYS_EMIT_WINDOW_H
#define SPRUCE_ARRAYS_EMIT_WINDOW_H

#include "spruce/Support/Parallelism.h"

namespace spruce {

/// An assignment in slices along its last dimension. Each is stored once the
/// next has been computed.
struct Window {
  /// Is given an element's indices, and what builds its place in a buffer.
  using Visit = llvm::function_ref<void(mlir::ValueRange,
                                        llvm::function_ref<mlir::Value()>)>;

  void emit();
  /// The same, in independent pieces if `work` is large. No element may use
  /// one that is more than a slice away.
  void emitInPieces(const ParallelRequest &request, mlir::Value work);

  mlir::Value countSlices();
  hlfir::Entity makeBuffer(mlir::Value slices);
  /// Visits slice `number`, and slice `place` of `buffer`, both from zero.
  void forSlice(mlir::Value number, hlfir::Entity buffer, mlir::Value place,
                Visit visit, bool isParallel = true);
  /// Assigns the slices from `first` to the one before `end`.
  void roll(mlir::Value first, mlir::Value end);

  CodeBuilder &builder;
  Values extents;
  int64_t thickness;
  /// The values must be computed in array element order.
  bool isOrdered;
  llvm::function_ref<hlfir::Entity(mlir::ValueRange)> allocate;
  Visit compute, store;
};

} // namespace spruce

#endif // SPRUCE_ARRAYS_EMIT_WINDOW_H
