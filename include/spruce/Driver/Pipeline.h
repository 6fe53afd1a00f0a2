//===- Pipeline.h - The order of the passes -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_PIPELINE_H
#define SPRUCE_DRIVER_PIPELINE_H

#include "flang/Optimizer/Passes/Pipelines.h"

namespace spruce {

/// The passes that run straight after lowering, under -fopenmp.
void addOpenMPPasses(mlir::PassManager &pm,
                     const fir::OpenMPFIRPassPipelineOpts &options);

/// The OpenMP passes that run once HLFIR has become FIR.
void addOpenMPPassesOnFIR(mlir::PassManager &pm, fir::EnableOpenMP openMP);

/// The OpenMP passes that run just before FIR becomes the LLVM dialect.
void addOpenMPPassesBeforeLLVM(mlir::PassManager &pm);

/// The OpenMP passes that run on the LLVM dialect.
void addOpenMPPassesOnLLVM(mlir::PassManager &pm);

/// From FIR to the LLVM dialect.
void addCodeGenPasses(mlir::PassManager &pm,
                      const MLIRToLLVMPassPipelineConfig &config,
                      llvm::StringRef inputFile);

/// From HLFIR to FIR.
void addHLFIRPasses(mlir::PassManager &pm, fir::EnableOpenMP openMP,
                    llvm::OptimizationLevel level, bool debug = false);

/// From HLFIR to the LLVM dialect.
void addAllPasses(mlir::PassManager &pm,
                  const MLIRToLLVMPassPipelineConfig &config,
                  llvm::StringRef inputFile);

/// Adds a pass for each kind of top-level operation that can hold code.
void addToAllCode(mlir::PassManager &pm,
                  llvm::function_ref<std::unique_ptr<mlir::Pass>()> create);

} // namespace spruce

#endif // SPRUCE_DRIVER_PIPELINE_H
