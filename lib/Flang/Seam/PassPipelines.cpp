//===- PassPipelines.cpp - Stand-ins for libflangPasses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are all the symbols that Flang's front end takes from that library.
// With them defined here, the linker leaves it out.
//
//===----------------------------------------------------------------------===//

#include "spruce/Checks/Passes.h"
#include "spruce/Driver/Pipeline.h"

llvm::cl::opt<bool> skipExternalRttiDefinition(
    "skip-external-rtti-definition", llvm::cl::Hidden,
    llvm::cl::desc("Leave type tables to the unit that defines the type"));

void fir::createOpenMPFIRPassPipeline(mlir::PassManager &pm,
                                      OpenMPFIRPassPipelineOpts opts) {
  spruce::addOpenMPPasses(pm, opts);
}

void fir::createHLFIRToFIRPassPipeline(mlir::PassManager &pm,
                                       EnableOpenMP enableOpenMP,
                                       llvm::OptimizationLevel optLevel) {
  spruce::addHLFIRPasses(pm, enableOpenMP, optLevel);
  // What -emit-fir writes is for Flang's tools too.
  pm.addPass(spruce::createLowerChecks());
}

void fir::createMLIRToLLVMPassPipeline(mlir::PassManager &pm,
                                       MLIRToLLVMPassPipelineConfig &config,
                                       llvm::StringRef inputFilename) {
  spruce::addAllPasses(pm, config, inputFilename);
}

// Spruce's pipeline names its passes itself, and has no extension points.
void fir::registerDefaultInlinerPass(MLIRToLLVMPassPipelineConfig &) {}
