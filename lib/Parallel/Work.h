//===- Work.h - How long a nest will take -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_WORK_H
#define SPRUCE_PARALLEL_WORK_H

#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce::parallel {

struct Work {
  /// An index, in the units of Tuning/Parallel.h.
  mlir::Value total;
  /// Some trips take longer than others, as those of a triangle do.
  bool isUneven = false;
};

/// How often the index at `place` runs.
mlir::Value countTrips(CodeBuilder &builder, NestOp nest, unsigned place);

/// Estimates the work of `nest` ahead of it, from its middle trip.
Work estimateWork(CodeBuilder &builder, NestOp nest, LoopVariation &variation,
                  const ModuleFacts &facts);

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_WORK_H
