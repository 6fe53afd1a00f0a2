//===- Kernels.h - Making and launching kernels ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_OFFLOAD_KERNELS_H
#define SPRUCE_LIB_OPENMP_OFFLOAD_KERNELS_H

#include "../Regions/Arguments.h"
#include "../Regions/Effects.h"

namespace spruce::openmp {

struct Launch {
  /// The host's values for `__spruce_launch_size`.
  mlir::Value teams, threads, iterations;
  /// Whether `threads` obeys the NUM_THREADS of the sole PARALLEL.
  bool takesThreadCount = false;
  /// Whether the region could tell which thread or task runs it.
  bool needsInitialThread = false;
};

/// If `target` has a device, emits the sizes of its launch just before it.
Launch planLaunch(CodeBuilder &builder, Effects &effects,
                  mlir::omp::TargetOp target, bool hasDevice);

/// Moves the code of a target region into a procedure. `arguments` are the
/// host's values for the region's arguments; unused ones are dropped.
mlir::func::FuncOp outlineRegion(CodeBuilder &builder,
                                 mlir::omp::TargetOp target,
                                 const Launch &launch, llvm::StringRef name,
                                 llvm::SmallVectorImpl<Argument> &arguments,
                                 const ModuleFacts &facts);

/// Makes the `runtime::Kernel` that calls `region` on a block of arguments.
mlir::func::FuncOp createUnpacker(CodeBuilder &builder, const llvm::Twine &name,
                                  mlir::func::FuncOp region,
                                  ArgumentBlock &block);

/// Makes the function that libomptarget launches on the device.
void createKernel(CodeBuilder &builder, const llvm::Twine &name,
                  mlir::func::FuncOp unpacker, ArgumentBlock &block);

/// On the host, has an initial thread call `unpacker` on the block at `words`.
void runOnInitialThread(CodeBuilder &builder, mlir::func::FuncOp unpacker,
                        mlir::Value words);

/// Makes the `runtime::Kernel` that calls `runOnInitialThread`.
mlir::func::FuncOp createHostKernel(CodeBuilder &builder,
                                    const llvm::Twine &name,
                                    mlir::func::FuncOp unpacker);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_OFFLOAD_KERNELS_H
