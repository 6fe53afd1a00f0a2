//===- Sharing.h - Which iterations may run at the same time ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_SHARING_H
#define SPRUCE_PARALLEL_SHARING_H

#include "Accumulations.h"
#include "Callees.h"
#include "spruce/Analysis/IterationSpace.h"

namespace spruce::parallel {

/// How threads can run the iterations of a nest. This is plain data.
struct Sharing {
  /// Why they cannot, unless it is empty.
  std::string obstacle;
  /// The indices that carry nothing, the slowest in memory first.
  llvm::SmallVector<unsigned, 3> indices;
  /// The storage, and the scalars, of which each thread needs its own.
  llvm::SmallVector<mlir::Value> privates;
  /// Those of the scalars that keep their values from the last iteration.
  llvm::SmallVector<mlir::Value> lastValues;
  llvm::SmallVector<Accumulation, 1> accumulations;
};

/// `space` is that of `nest`, and has been asked nothing yet. The answer holds
/// where a test finds what this adds to `assumed`.
Sharing findSharing(NestOp nest, IterationSpace &space,
                    MemoryAnalysis &analysis, Callees &callees,
                    IterationSpace::Assumptions &assumed);

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_SHARING_H
