//===- OpenMPPipeline.cpp - The order of the OpenMP passes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Passes in `flangomp` are borrowed.
//
//===----------------------------------------------------------------------===//

#include "spruce/Directives/Passes.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/OpenACC.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/Driver/Pipeline.h"
#include "spruce/Driver/Procedures.h"
#include "spruce/Flang/Passes.h"
#include "spruce/OpenACC/Passes.h"
#include "spruce/OpenMP/Passes.h"
#include "spruce/Reductions/Passes.h"
#include "spruce/Support/Remarks.h"
#include "spruce/Synchronization/Passes.h"

/// MLIR itself prints only errors.
static mlir::LogicalResult printWarning(mlir::Diagnostic &diagnostic) {
  std::string message = diagnostic.str();
  llvm::StringRef text = message;
  bool isRemark = text.ends_with(spruce::offloadRemarkTag) ||
                  text.ends_with(spruce::missedOffloadRemarkTag);
  if (!isRemark && !text.ends_with(spruce::concurrentWarningTag))
    return mlir::failure();
  // The host's job has given it.
  if (spruce::getOpenMPJob().isDevice)
    return mlir::success();
  if (auto place =
          diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>())
    llvm::errs() << place.getFilename().strref() << ':' << place.getLine()
                 << ':' << place.getColumn() << ": ";
  llvm::errs() << (isRemark ? "remark: " : "warning: ") << message << '\n';
  return mlir::success();
}

void spruce::addOpenMPPasses(mlir::PassManager &pm,
                             const fir::OpenMPFIRPassPipelineOpts &options) {
  using Mapping = Fortran::frontend::CodeGenOptions::DoConcurrentMappingKind;
  const OpenMPJob &job = getOpenMPJob();
  bool device = job.isDevice;
  pm.getContext()->getDiagEngine().registerHandler(printWarning);

  // Until this pass, lowering's target regions do not verify.
  if (const OpenACCJob &openACC = getOpenACCJob(); openACC.isEnabled)
    pm.addPass(
        createLowerOpenACC({device, job.reportsTransfers, job.reportsMissed,
                            llvm::to_vector(openACC.declared)}));
  else
    pm.addPass(createCaptureOutsiders());
  pm.addPass(createDescribeProcedures());
  pm.addPass(createRepairClauses());
  pm.addPass(createRepairClones());
  pm.addPass(createInlineScopes());
  pm.addPass(createExpandLinear());
  if (options.doConcurrentMappingKind != Mapping::DCMK_None)
    pm.addPass(createConcurrentToOpenMP(
        {options.doConcurrentMappingKind == Mapping::DCMK_Device}));
  pm.addPass(flangomp::createAutomapToTargetDataPass());
  pm.addPass(createFindDeviceCode({device}));
  pm.addPass(createCheckDynamicTypes());
  if (!device && getOptions().optimizeTransfers) {
    pm.addPass(createNarrowMaps());
    pm.addPass(createHoistMaps({job.reportsMissed}));
  }
  if (!device && job.reportsTransfers)
    pm.addPass(createReportMaps());

  // This is the last point at which regions and their maps can be seen.
  pm.addPass(createLowerOffload({device, job.isSimdOnly}));
  pm.addPass(createFoldDeviceTests());
  if (device) {
    pm.addPass(createGuardDynamicTypes());
    pm.addPass(createFilterDevice());
  }
  pm.addPass(createApplyAllocators());
  pm.addPass(createKeepLoopIndices({job.privateIndices}));
  pm.addPass(createBindLoops());
  pm.addPass(flangomp::createGenericLoopConversionPass());
  pm.addPass(createFindLastIteration());
  pm.addPass(createConditionalLastprivate({job.isSimdOnly}));
  if (!job.isSimdOnly) {
    // On a GPU, one thread runs an ordered loop.
    if (!job.isGPU)
      pm.addPass(createLowerDoacross());
    pm.addPass(createSplitDistribute({device}));
    pm.addPass(createExpandTaskloops());
  }
  pm.addPass(createExpandScans({job.isSimdOnly}));
  pm.addPass(createExpandReductions({job.isSimdOnly}));
  if (!job.isSimdOnly)
    pm.addPass(job.isGPU ? createLowerForGPU() : createReduceTeams());
}

void spruce::addOpenMPPassesOnFIR(mlir::PassManager &pm,
                                  fir::EnableOpenMP openMP) {
  pm.addPass(createUnwrapCaptures());
  pm.addPass(createShareWork());
  if (openMP == fir::EnableOpenMP::Simd)
    pm.addPass(flangomp::createSimdOnlyPass());
}

void spruce::addOpenMPPassesBeforeLLVM(mlir::PassManager &pm) {
  pm.addNestedPass<mlir::func::FuncOp>(flangomp::createLowerNontemporalPass());
  pm.addPass(createUnwrapCaptures());
  pm.addPass(createAllowSharing());
  pm.addPass(createPrivatizeDescriptors());
  pm.addPass(createVerifyDescriptors());
}

void spruce::addOpenMPPassesOnLLVM(mlir::PassManager &pm) {
  if (!getOpenMPJob().isDevice)
    pm.addPass(createRegisterOffload());
  pm.addPass(createLowerAtomics());
  if (getOpenMPJob().isGPU) {
    pm.addPass(createCheckGPUCode());
    pm.addPass(createFinishGPUCode());
  }
}
