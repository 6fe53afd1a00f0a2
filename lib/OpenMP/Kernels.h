//===- Kernels.h - The functions that a target region becomes -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_KERNELS_H
#define SPRUCE_LIB_OPENMP_KERNELS_H

#include "Arguments.h"

namespace spruce::openmp {

/// Moves the code of a target region into a procedure. `arguments` are the
/// host's values for the region's arguments; those that it does not need go.
mlir::func::FuncOp outlineRegion(ModuleBuilder &builder,
                                 mlir::omp::TargetOp target,
                                 llvm::StringRef name,
                                 llvm::SmallVectorImpl<Argument> &arguments);

/// Makes the `runtime::Kernel` that calls `region` on a block of arguments.
mlir::func::FuncOp createUnpacker(ModuleBuilder &builder,
                                  const llvm::Twine &name,
                                  mlir::func::FuncOp region,
                                  ArgumentBlock &block,
                                  llvm::ArrayRef<Argument> arguments);

/// Makes the function that libomptarget launches on the device.
void createKernel(ModuleBuilder &builder, const llvm::Twine &name,
                  mlir::func::FuncOp unpacker, ArgumentBlock &block,
                  llvm::ArrayRef<Argument> arguments);

/// The PARALLEL directly in a region or its TEAMS, if there is no other.
mlir::omp::ParallelOp getSoleParallel(mlir::Region &region);

/// Whether the launch of a GPU's kernel already obeys the NUM_THREADS of the
/// sole PARALLEL in `target`.
bool launchTakesThreadCount(mlir::omp::TargetOp target);

/// The host's values for `__spruce_launch_size`.
llvm::SmallVector<mlir::Value> getLaunchSize(ModuleBuilder &builder,
                                             mlir::omp::TargetOp target);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_KERNELS_H
