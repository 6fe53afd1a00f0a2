//===- LoopNests.h - The iterations of an omp.loop_nest -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_LOOPNESTS_H
#define SPRUCE_LIB_OPENMP_REGIONS_LOOPNESTS_H

#include "Constructs.h"

namespace spruce::openmp {

/// The trips of loop `i`. Trips and iterations are words, and count from zero.
mlir::Value getTripCount(CodeBuilder &builder, mlir::omp::LoopNestOp nest,
                         unsigned i);
/// The value of index `i` in its trip number `trip`.
mlir::Value getIndex(CodeBuilder &builder, mlir::omp::LoopNestOp nest,
                     unsigned i, mlir::Value trip);
/// The iterations of all the loops together.
mlir::Value getIterationCount(CodeBuilder &builder, mlir::omp::LoopNestOp nest);
/// The number of the iteration that the body of `nest` is in.
mlir::Value getIteration(CodeBuilder &builder, mlir::omp::LoopNestOp nest);
/// Moves the body of `nest` to the insertion point, as one of those iterations.
void inlineBody(CodeBuilder &builder, mlir::omp::LoopNestOp nest,
                mlir::Value iteration);
/// The values of the indices in that iteration.
Values getIndices(CodeBuilder &builder, mlir::omp::LoopNestOp nest,
                  mlir::Value iteration);

/// Moves the body of `nest` into plain loops at the insertion point. `outer`
/// are the values of the leading indices, which get no loop.
void emitPlainLoops(CodeBuilder &builder, mlir::omp::LoopNestOp nest,
                    mlir::ValueRange outer, bool unordered);

/// Makes an inclusive `omp.loop_nest`, and leaves the builder in its body.
mlir::omp::LoopNestOp enterLoopNest(CodeBuilder &builder,
                                    mlir::ValueRange lower,
                                    mlir::ValueRange upper,
                                    mlir::ValueRange steps);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_LOOPNESTS_H
