//===- Launch.h - How a target region starts ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_LAUNCH_H
#define SPRUCE_LIB_OPENMP_LAUNCH_H

#include "Effects.h"
#include "Support.h"

namespace spruce::openmp {

/// The PARALLEL directly in a region or its TEAMS, if there is no other.
mlir::omp::ParallelOp getSoleParallel(mlir::Region &region);

struct Launch {
  /// The host's values for `__spruce_launch_size`.
  mlir::Value teams, threads, iterations;
  /// Whether `threads` obeys the NUM_THREADS of the sole PARALLEL.
  bool takesThreadCount = false;
  /// Whether the region could tell which thread or task runs it.
  bool needsInitialThread = false;
};

/// The launch is sized, just before `target`, only if it `hasDevice`.
Launch planLaunch(ModuleBuilder &builder, Effects &effects,
                  mlir::omp::TargetOp target, bool hasDevice);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_LAUNCH_H
