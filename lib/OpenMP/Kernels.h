//===- Kernels.h - The functions that a target region becomes -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_KERNELS_H
#define SPRUCE_LIB_OPENMP_KERNELS_H

#include "Arguments.h"
#include "Launch.h"

namespace spruce::openmp {

/// Moves the code of a target region into a procedure. `arguments` are the
/// host's values for the region's arguments; those that it does not need go.
mlir::func::FuncOp outlineRegion(ModuleBuilder &builder,
                                 mlir::omp::TargetOp target,
                                 const Launch &launch, llvm::StringRef name,
                                 llvm::SmallVectorImpl<Argument> &arguments,
                                 const ModuleFacts &facts);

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

/// On the host, has an initial thread call `unpacker` on the block at `words`.
void runOnInitialThread(ModuleBuilder &builder, mlir::Location loc,
                        mlir::func::FuncOp unpacker, mlir::Value words);

/// Makes the `runtime::Kernel` that does so.
mlir::func::FuncOp createHostKernel(ModuleBuilder &builder,
                                    const llvm::Twine &name,
                                    mlir::func::FuncOp unpacker);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_KERNELS_H
