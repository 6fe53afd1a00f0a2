//===- CodeGenPipeline.cpp - From FIR to the LLVM dialect -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/ABI/Passes.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/Driver/Pipeline.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Memory/Passes.h"

using namespace spruce;
using Config = MLIRToLLVMPassPipelineConfig;

static fir::AddDebugInfoOptions getDebugOptions(const Config &config,
                                                llvm::StringRef inputFile) {
  fir::AddDebugInfoOptions options;
  if (config.DebugInfo == llvm::codegenoptions::DebugLineTablesOnly)
    options.debugLevel = mlir::LLVM::DIEmissionKind::LineTablesOnly;
  else if (config.DebugInfo != llvm::codegenoptions::FullDebugInfo)
    options.debugLevel = mlir::LLVM::DIEmissionKind::None;
  options.isOptimized = config.OptLevel != llvm::OptimizationLevel::O0;
  options.inputFilename = inputFile.str();
  options.dwarfVersion = config.DwarfVersion;
  options.splitDwarfFile = config.SplitDwarfFile;
  return options;
}

static fir::FunctionAttrOptions getFunctionAttributes(const Config &config) {
  using Kind = mlir::LLVM::framePointerKind::FramePointerKind;
  using Given = llvm::FramePointerKind;
  static const std::map<Given, Kind> kinds = {
      {Given::None, Kind::None},
      {Given::NonLeaf, Kind::NonLeaf},
      {Given::NonLeafNoReserve, Kind::NonLeafNoReserve},
      {Given::Reserved, Kind::Reserved},
      {Given::All, Kind::All}};
  fir::FunctionAttrOptions options;
  options.framePointerKind = kinds.at(config.FramePointerKind);
  options.instrumentFunctionEntry = config.InstrumentFunctionEntry;
  options.instrumentFunctionExit = config.InstrumentFunctionExit;
  options.noInfsFPMath = config.NoInfsFPMath;
  options.noNaNsFPMath = config.NoNaNsFPMath;
  options.approxFuncFPMath = config.ApproxFuncFPMath;
  options.noSignedZerosFPMath = config.NoSignedZerosFPMath;
  options.unsafeFPMath = config.UnsafeFPMath;
  options.reciprocals = config.Reciprocals;
  options.preferVectorWidth = config.PreferVectorWidth;
  options.setNoAlias = options.setNoCapture =
      config.OptLevel != llvm::OptimizationLevel::O0;
  return options;
}

void spruce::addCodeGenPasses(mlir::PassManager &pm, const Config &config,
                              llvm::StringRef inputFile) {
  bool optimize = config.OptLevel != llvm::OptimizationLevel::O0;
  bool debug = config.DebugInfo != llvm::codegenoptions::NoDebugInfo;
  pm.addPass(createApplyTarget());
  pm.addPass(fir::createBoxedProcedurePass());
  if (optimize)
    pm.addPass(createPlaceTemporaries());
  pm.addPass(createResultBuffers());
  pm.addPass(createPlaceVariables(
      {getOptions().maxStackVariable, /*automatic=*/!config.StackArrays}));
  pm.addPass(createCheckAllocations());
  pm.addPass(fir::createCodeGenRewrite({/*preserveDeclare=*/debug}));
  pm.addPass(fir::createExternalNameConversion({config.Underscoring}));
  if (debug)
    pm.addPass(fir::createAddDebugInfoPass(getDebugOptions(config, inputFile)));
  CallingConventionOptions convention;
  convention.abiName = getOptions().abiName;
  pm.addPass(createCallingConvention(convention));
  pm.addPass(fir::createCompilerGeneratedNamesConversion());

  mlir::OpPassManager &functions = pm.nest<mlir::func::FuncOp>();
  if (config.VScaleMin != 0)
    functions.addPass(
        fir::createVScaleAttr({{config.VScaleMin, config.VScaleMax}}));
  functions.addPass(fir::createFunctionAttr(getFunctionAttributes(config)));
  if (config.EnableOpenMP)
    addOpenMPPassesBeforeLLVM(pm);

  pm.addPass(createFoldInitialValues());
  fir::FIRToLLVMPassOptions toLLVM;
  toLLVM.skipExternalRttiDefinition = skipExternalRttiDefinition;
  toLLVM.applyTBAA = config.AliasAnalysis;
  toLLVM.typeDescriptorsRenamedForAssembly = true;
  toLLVM.ComplexRange = config.ComplexRange;
  pm.addPass(fir::createFIRToLLVMPass(toLLVM));
  pm.addPass(mlir::createReconcileUnrealizedCastsPass());
  if (debug && optimize)
    pm.addPass(createDescribeFrames());
  if (config.EnableOpenMP)
    addOpenMPPassesOnLLVM(pm);
}
