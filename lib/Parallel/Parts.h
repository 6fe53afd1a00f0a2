//===- Parts.h - One thread's part of a nest --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_PARTS_H
#define SPRUCE_PARALLEL_PARTS_H

#include "Sharing.h"
#include "spruce/Support/Parallelism.h"

namespace spruce::parallel {

/// One of `count` parts, numbered from zero.
struct Part {
  mlir::Value number, count;
};

/// Leaves `nest` a run of the trips of one of `indices`, which run time picks.
/// Returns whether that holds the last iteration. The builder is before `nest`.
mlir::Value narrowToRun(CodeBuilder &builder, NestOp nest,
                        llvm::ArrayRef<unsigned> indices, Part part,
                        int64_t grain);

/// Leaves `nest` trips that lie far apart, so that neighbouring parts take
/// neighbouring elements.
void narrowToStrides(CodeBuilder &builder, NestOp nest,
                     llvm::ArrayRef<unsigned> indices, Part part);

/// How many iterations `indices` have together.
mlir::Value countIterations(CodeBuilder &builder, NestOp nest,
                            llvm::ArrayRef<unsigned> indices);

/// A copy of a nest that has its own private variables.
class PrivateNest {
public:
  /// Reads the values from which the private scalars start.
  PrivateNest(CodeBuilder &builder, NestOp original, const Sharing &sharing);

  /// Copies the nest, without its inner parallel forms, and has `narrow` cut it
  /// down. That returns whether the copy has the last iteration. Returns what
  /// the copy accumulates.
  Values emit(llvm::function_ref<mlir::Value(NestOp)> narrow);

private:
  CodeBuilder &builder;
  NestOp original;
  const Sharing &sharing;
  Values lastStarts, accumulationStarts;
};

/// Builds what `nest` does as `count` pieces that accumulate apart, and
/// combines their results in order. With `isForDevice` the pieces take strides,
/// and many results are combined in two steps. Returns the nests over pieces.
llvm::SmallVector<NestOp, 2>
accumulateInPieces(CodeBuilder &builder, NestOp nest, const Sharing &sharing,
                   mlir::Value count, bool isForDevice);

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_PARTS_H
