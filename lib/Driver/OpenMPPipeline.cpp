//===- OpenMPPipeline.cpp - The order of the OpenMP passes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Pipeline.h"

void spruce::addOpenMPPasses(mlir::PassManager &pm,
                             const fir::OpenMPFIRPassPipelineOpts &options) {
  using Mapping = Fortran::frontend::CodeGenOptions::DoConcurrentMappingKind;
  if (options.doConcurrentMappingKind != Mapping::DCMK_None)
    pm.addPass(flangomp::createDoConcurrentConversionPass(
        options.doConcurrentMappingKind == Mapping::DCMK_Device));
  pm.addPass(flangomp::createMapsForPrivatizedSymbolsPass());
  pm.addPass(flangomp::createAutomapToTargetDataPass());
  pm.addPass(flangomp::createMapInfoFinalizationPass());
  pm.addPass(flangomp::createMarkDeclareTargetPass());
  pm.addPass(flangomp::createGenericLoopConversionPass());
  if (options.isTargetDevice)
    pm.addPass(flangomp::createFunctionFilteringPass());
}

void spruce::addOpenMPPassesOnFIR(mlir::PassManager &pm,
                                  fir::EnableOpenMP openMP) {
  pm.addPass(flangomp::createLowerWorkshare());
  pm.addPass(flangomp::createLowerWorkdistribute());
  if (openMP == fir::EnableOpenMP::Simd)
    pm.addPass(flangomp::createSimdOnlyPass());
}

void spruce::addOpenMPPassesBeforeLLVM(mlir::PassManager &pm) {
  pm.addNestedPass<mlir::func::FuncOp>(flangomp::createLowerNontemporalPass());
}

void spruce::addOpenMPPassesOnLLVM(mlir::PassManager &pm) {
  pm.addPass(mlir::omp::createPrepareForOMPOffloadPrivatizationPass());
}
