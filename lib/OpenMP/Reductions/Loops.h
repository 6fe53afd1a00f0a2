//===- Loops.h - Writing out the loop of a construct ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REDUCTIONS_LOOPS_H
#define SPRUCE_LIB_OPENMP_REDUCTIONS_LOOPS_H

#include "../Regions/Copies.h"

namespace spruce::openmp {

/// Replaces the PRIVATE clauses of a DO, a SIMD or a DO SIMD with copies that
/// live around it. A DO SIMD then becomes a DO. Leaves the builder before
/// `loop`, which is the outermost wrapper.
void openLoop(CodeBuilder &builder, mlir::omp::LoopWrapperInterface loop);

/// Replaces `nest` and its wrappers with plain loops, which reduce straight
/// into the originals. This is right where there is only one thread.
void serializeLoop(CodeBuilder &builder, mlir::omp::LoopNestOp nest);

/// Where block `number` starts, if `count` blocks share `iterations` evenly.
mlir::Value getBlockStart(CodeBuilder &builder, mlir::Value iterations,
                          mlir::Value count, mlir::Value number);

/// Goes on in a plain loop from `first` to just before `limit`, and returns its
/// index. All are words.
mlir::Value enterCount(CodeBuilder &builder, mlir::Value first,
                       mlir::Value limit);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REDUCTIONS_LOOPS_H
