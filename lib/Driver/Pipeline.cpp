//===- Pipeline.cpp - The order of the passes -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each phase is a function here, and lib/Phases says what it may leave behind.
// Passes in `fir`, `hlfir`, `flangomp` and `mlir` are borrowed.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Pipeline.h"
#include "flang/Runtime/magic-numbers.h"
#include "mlir/IR/Verifier.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Driver/Diagnostics.h"
#include "spruce/Driver/ModuleFiles.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/Driver/Options/Parallelism.h"
#include "spruce/Driver/Options/Warnings.h"
#include "spruce/Driver/Procedures.h"
#include "spruce/Parallel/Passes.h"
#include "spruce/Phases/Passes.h"
#include "spruce/Transforms/Passes.h"

using namespace spruce;
using Config = MLIRToLLVMPassPipelineConfig;

void spruce::addToAllCode(
    mlir::PassManager &pm,
    llvm::function_ref<std::unique_ptr<mlir::Pass>()> create) {
  pm.addNestedPass<mlir::func::FuncOp>(create());
  pm.addNestedPass<fir::GlobalOp>(create());
  pm.addNestedPass<mlir::omp::DeclareMapperOp>(create());
  pm.addNestedPass<mlir::omp::DeclareReductionOp>(create());
  pm.addNestedPass<mlir::omp::PrivateClauseOp>(create());
}

/// Merging blocks would make block arguments of shapes, which have no run-time
/// form.
static mlir::GreedyRewriteConfig keepingBlocks() {
  return mlir::GreedyRewriteConfig().setRegionSimplificationLevel(
      mlir::GreedySimplifyRegionLevel::Disabled);
}

static void addCleanUp(mlir::PassManager &pm) {
  pm.addPass(mlir::createCanonicalizerPass(keepingBlocks()));
  pm.addPass(fir::createSimplifyRegionLite());
  pm.addPass(mlir::createCSEPass());
}

static void endPhase(mlir::PassManager &pm, llvm::StringRef phase,
                     bool optimize) {
  if (getOptions().verifyPhases)
    pm.addPass(createVerifyPhase({phase.str(), optimize}));
}

/// Mends Flang's output, and takes from it what later phases would erase.
static void addRepairPhase(mlir::PassManager &pm, const Options &options) {
  if (bool all = getWarnings().isOn("realloc-lhs-all");
      all || getWarnings().isOn("realloc-lhs"))
    pm.addPass(createReportReallocations(
        {all, getWarnings().isError(all ? "realloc-lhs-all" : "realloc-lhs")}));
  pm.addPass(createDescribeProcedures());
  pm.addPass(getModuleFiles().createImportPass());
  pm.addPass(createKeepEnvironment({options.hasStrictArithmetic()}));
  pm.addPass(getModuleFiles().createSavePass());
  pm.addPass(createCheckStatements());
  pm.addPass(createRepairPointerResults());
  pm.addPass(createRepairAssignments());
}

/// From Flang's idioms and runtime calls to Spruce's own operations.
static void addRaisePhase(mlir::PassManager &pm, const Options &options,
                          bool optimize) {
  // These run at every level, since Flang's own lowering misses some overlaps.
  pm.addPass(createRaiseWhere());
  pm.addPass(createRaiseForall());
  pm.addPass(createRepairOrderedAssignments());
  pm.addPass(createLowerOrderedAssignments());

  pm.addPass(createRaiseIntrinsics());
  pm.addPass(createRaiseIdioms({optimize}));
  if (options.checkLoops)
    pm.addPass(createCheckLoops());
  // At -O0 a debugger finds a DO variable in memory.
  if (optimize) {
    pm.addPass(createRaiseConstructors());
    pm.addPass(createBlockLists());
    pm.addPass(createRaiseLoops());
  }
}

/// What gfortran's options add to a program before it is optimized.
static void addRequestedCode(mlir::PassManager &pm, const Options &options) {
  if (options.checkBounds || options.checkPointers || options.checkTemporaries)
    pm.addPass(createInsertChecks({options.checkBounds, options.checkPointers,
                                   options.checkTemporaries}));
  if (options.checksOverflow() || options.sanitize.division)
    pm.addPass(createCheckArithmetic(
        {options.checksOverflow(), options.sanitize.division,
         options.sanitize.recovers && !options.trapsOverflow}));
  if (options.initDerived || !(options.initInteger + options.initReal +
                               options.initLogical + options.initCharacter)
                                  .empty())
    pm.addPass(createInitializeLocals({options.initDerived, options.initInteger,
                                       options.initReal, options.initLogical,
                                       options.initCharacter}));
  constexpr unsigned all = _FORTRAN_RUNTIME_IEEE_ALL;
  unsigned unreported = options.summarizedExceptions
                            ? all & ~*options.summarizedExceptions
                            : _FORTRAN_RUNTIME_IEEE_INEXACT;
  pm.addPass(createPrepareProgram(
      {options.backtrace, options.trappedExceptions, unreported}));
}

static bool mayGrowCode(llvm::OptimizationLevel level) {
  return level.getSpeedupLevel() > 1 && level.getSizeLevel() == 0;
}

/// From array expressions to sweeps and reductions, with their operands fused.
static void addFusion(mlir::PassManager &pm, const Options &options,
                      llvm::OptimizationLevel level, bool debug) {
  pm.addPass(mlir::createCanonicalizerPass(keepingBlocks()));
  pm.addPass(createPrepareConstructors());
  pm.addPass(createAssignComponents());
  pm.addPass(createInlineFunctions({/*keepsFrames=*/debug}));
  pm.addPass(createForwardArguments());
  pm.addPass(createForwardResults());
  pm.addPass(createPassSections());
  if (mayGrowCode(level)) {
    pm.addPass(createSpecializeCalls());
    pm.addPass(mlir::createCanonicalizerPass(keepingBlocks()));
  }
  pm.addPass(ModuleFiles::createDropPass());
  pm.addPass(createReuseLoads());
  pm.addPass(createExpandIntrinsics({options.externalBlas}));
  pm.addPass(createInlineComparisons());

  // Reallocation asks what a whole right side reads.
  pm.addPass(createFuseElementals());
  pm.addPass(createScalarizeAssignments());
  pm.addPass(createFuseElementals());
  pm.addPass(createStoreExpressions());
  pm.addPass(createInlineArgumentCopies());
  pm.addPass(mlir::createCanonicalizerPass(keepingBlocks()));
}

/// From array statements to nests.
static void addArrayPhase(mlir::PassManager &pm, const Options &options,
                          llvm::OptimizationLevel level, bool debug) {
  bool optimize = level != llvm::OptimizationLevel::O0;
  pm.addPass(createSkipMasked({/*reductions=*/!optimize}));
  addRequestedCode(pm, options);
  if (optimize) {
    addFusion(pm, options, level, debug);
    pm.addPass(
        createLowerReductions({/*lanes=*/mayGrowCode(level),
                               /*reassociate=*/level.getSpeedupLevel() > 2 &&
                                   !options.orderedReductions}));
    pm.addPass(createReuseLoads());
    pm.addPass(createLowerSweeps({options.arrayPlan}));
    pm.addPass(createAssignConcatenations());
  } else {
    pm.addPass(createLowerSweeps());
  }
  pm.addPass(createRestoreIntrinsics());
  if (getWarnings().isOn("array-temporaries"))
    pm.addPass(
        createReportTemporaries({getWarnings().isError("array-temporaries")}));
}

/// Puts the expressions that are left in memory.
static void addBufferPhase(mlir::PassManager &pm, bool optimize) {
  pm.addPass(createDestroyCopies());
  pm.addPass(hlfir::createLowerHLFIRIntrinsics());
  pm.addPass(hlfir::createBufferizeHLFIR());
  if (!optimize)
    return;
  // Bufferization makes assignments of its own.
  pm.addPass(createScalarizeAssignments());
  pm.addPass(createLowerSweeps());
  pm.addPass(createRepairAssignments());
  pm.addPass(createAssignRecords());
  pm.addPass(createShortcutRuntime());
}

static bool makesKernels() { return getParallelism().place == "device"; }

/// A device's job gets its kernels from the host's, and decides nothing itself.
static bool parallelizes(bool optimize) {
  return optimize && !getParallelism().place.empty() &&
         !getOpenMPJob().isDevice;
}

/// From nests to loops. What follows emission needs no dependences, and so also
/// serves the loops that were never raised.
static void addLoopPhase(mlir::PassManager &pm, const Options &options,
                         llvm::OptimizationLevel level) {
  bool optimize = level != llvm::OptimizationLevel::O0;
  if (parallelizes(optimize))
    pm.addPass(createShareNests());
  if (makesKernels() && getOpenMPJob().isDevice)
    pm.addPass(createImportKernels({getParallelism().hostFile}));
  if (optimize)
    pm.addPass(createScheduleNests({options.arrayPlan,
                                    /*grows=*/mayGrowCode(level)}));
  pm.addPass(createEmitNests());
  if (!optimize)
    return;
  if (parallelizes(optimize) && makesKernels())
    pm.addPass(createKeepOnDevice());
  pm.addPass(createHoistDescriptors());
  if (options.checksAnything())
    pm.addPass(createVersionChecks());
  pm.addPass(createFoldSections());
  pm.addPass(createSplitLoops());
}

void spruce::addHLFIRPasses(mlir::PassManager &pm, fir::EnableOpenMP openMP,
                            llvm::OptimizationLevel level, bool debug) {
  const Options &options = getOptions();
  bool optimize = level != llvm::OptimizationLevel::O0;
  printOwnDiagnostics(*pm.getContext(), options);
  if (const Parallelism &wanted = getParallelism(); parallelizes(optimize))
    pm.addPass(createRequestParallelism({makesKernels(), wanted.threads,
                                         wanted.leastWork,
                                         options.orderedReductions}));
  addRepairPhase(pm, options);
  endPhase(pm, "repair", optimize);
  addRaisePhase(pm, options, optimize);
  endPhase(pm, "raise", optimize);
  addArrayPhase(pm, options, level, debug);
  endPhase(pm, "arrays", optimize);
  addBufferPhase(pm, optimize);
  endPhase(pm, "buffers", optimize);
  addLoopPhase(pm, options, level);
  endPhase(pm, "loops", optimize);

  if (optimize)
    pm.addPass(createTagStorage());
  pm.addPass(createMarkRecursion());
  pm.addPass(hlfir::createConvertHLFIRtoFIR());
  if (openMP != fir::EnableOpenMP::None)
    addOpenMPPassesOnFIR(pm, openMP);
  pm.addPass(createReplaceRecordCalls());
  if (!getParallelism().place.empty())
    pm.addPass(createOutlineRegions());
  endPhase(pm, "fir", optimize);
}

/// From structured FIR to a control-flow graph of simple operations.
static void addFIRPasses(mlir::PassManager &pm, const Config &config) {
  bool optimize = config.OptLevel != llvm::OptimizationLevel::O0;
  addToAllCode(pm, [] { return fir::createCharacterConversion(); });
  addCleanUp(pm);
  if (optimize)
    pm.addPass(fir::createAlgebraicSimplificationPass(keepingBlocks()));
  if (config.StackArrays)
    pm.addNestedPass<mlir::func::FuncOp>(fir::createStackArrays());

  pm.addPass(fir::createPolymorphicOpConversion());
  pm.addPass(fir::createAssumedRankOpConversion());
  if (optimize)
    pm.addPass(fir::createOptimizeArrayRepacking());
  pm.addPass(fir::createLowerRepackArraysPass());
  pm.addPass(fir::createSimplifyFIROperations({optimize}));
  if (optimize)
    pm.addPass(createVersionStrides());
  pm.addPass(createLowerChecks());
  if (config.ComplexRange ==
      Fortran::frontend::CodeGenOptions::ComplexRangeKind::CX_Improved)
    pm.addPass(createLowerDivisions());
  if (getOptions().protectParentheses.value_or(!getOptions().fastLevel))
    pm.addPass(createProtectParentheses());

  fir::CFGConversionOptions loops;
  loops.setNSW = config.NSWOnLoopVarInc;
  addToAllCode(pm, [&] { return fir::createCFGConversion(loops); });
  pm.addPass(mlir::createSCFToControlFlowPass());
  addCleanUp(pm);
  addToAllCode(pm, createReleaseStack);
  if (!config.SkipConvertComplexPow)
    pm.addPass(fir::createConvertComplexPow());
  if (optimize)
    pm.addNestedPass<mlir::func::FuncOp>(fir::createSetRuntimeCallAttributes());
  pm.addPass(fir::createMIFOpConversion());
}

namespace {
/// Verifying after every pass would cost more than most of the passes do.
struct Verify : mlir::PassWrapper<Verify, mlir::OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Verify)

  void runOnOperation() override {
    if (failed(mlir::verify(getOperation())))
      signalPassFailure();
  }
};
} // namespace

void spruce::addAllPasses(mlir::PassManager &pm, const Config &config,
                          llvm::StringRef inputFile) {
  fir::EnableOpenMP openMP = config.EnableOpenMPSimd ? fir::EnableOpenMP::Simd
                             : config.EnableOpenMP   ? fir::EnableOpenMP::Full
                                                     : fir::EnableOpenMP::None;
  // Most passes take the whole module, so threads would only add locks.
  pm.getContext()->disableMultithreading();
  pm.enableVerifier(false);
  addHLFIRPasses(pm, openMP, config.OptLevel,
                 config.DebugInfo != llvm::codegenoptions::NoDebugInfo);
  pm.addPass(std::make_unique<Verify>());
  bool optimize = config.OptLevel != llvm::OptimizationLevel::O0;
  addFIRPasses(pm, config);
  endPhase(pm, "branches", optimize);
  addCodeGenPasses(pm, config, inputFile);
  endPhase(pm, "llvm", optimize);
  pm.addPass(std::make_unique<Verify>());
}
