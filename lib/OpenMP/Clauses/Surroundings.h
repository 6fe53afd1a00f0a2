//===- Surroundings.h - Code that goes around a construct -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_CLAUSES_SURROUNDINGS_H
#define SPRUCE_LIB_OPENMP_CLAUSES_SURROUNDINGS_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce::openmp {

/// The construct with its wrappers, around which code can be put.
inline mlir::Operation *getOutermost(mlir::Operation *construct) {
  while (llvm::isa<mlir::omp::LoopWrapperInterface>(construct->getParentOp()))
    construct = construct->getParentOp();
  return construct;
}

/// Comes before a call that waits for the team that runs `construct`. Such a
/// call would wait in vain for a thread that CANCEL has sent to the end of the
/// region, whereas a barrier sends the others after it.
inline void gatherUnlessCancelled(CodeBuilder &builder,
                                  mlir::Operation *construct) {
  auto parallel = construct->getParentOfType<mlir::omp::ParallelOp>();
  if (parallel && holds<mlir::omp::CancelOp>(parallel))
    builder.make<mlir::omp::BarrierOp>();
}

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_CLAUSES_SURROUNDINGS_H
