//===- Pipeline.cpp - The order of the passes -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Passes in `fir`, `hlfir`, `flangomp` and `mlir` are borrowed.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Pipeline.h"
#include "flang/Runtime/magic-numbers.h"
#include "mlir/IR/Verifier.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Driver/Diagnostics.h"
#include "spruce/Driver/Options.h"
#include "spruce/Driver/OrderedAssignments.h"
#include "spruce/Driver/Procedures.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Memory/Passes.h"
#include "spruce/Records/Passes.h"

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

/// From array expressions to sweeps, and on to loops.
static void addArrayPasses(mlir::PassManager &pm,
                           llvm::OptimizationLevel level) {
  const Options &options = getOptions();
  pm.addPass(mlir::createCanonicalizerPass(keepingBlocks()));
  bool reassociate = level.getSpeedupLevel() > 2 && !options.orderedReductions;
  pm.addPass(createOrderConcurrent());
  pm.addPass(createInlineFunctions());
  pm.addPass(createForwardResults());
  pm.addPass(createPassSections());
  pm.addPass(createInlineRounding());
  pm.addPass(createReuseLoads());
  pm.addPass(createExpandStrings());
  pm.addPass(createExpandConstructors());
  // MATMUL looks for a TRANSPOSE before that becomes a view.
  pm.addPass(createExpandMatmul({reassociate, options.externalBlas}));
  pm.addPass(createExpandViews());
  pm.addPass(createExpandPacking());
  pm.addPass(createExpandReductions(
      {/*lanes=*/level.getSpeedupLevel() > 1 && level.getSizeLevel() == 0,
       reassociate}));
  // Reallocation asks what a whole right side reads.
  pm.addPass(createFuseElementals());
  pm.addPass(createScalarizeAssignments());
  pm.addPass(createFuseElementals());
  pm.addPass(createStoreExpressions());
  pm.addPass(createInlineArgumentCopies());
  pm.addPass(mlir::createCanonicalizerPass(keepingBlocks()));
  pm.addPass(createReuseLoads());
  pm.addPass(createLowerSweeps({options.arrayPlan}));
  pm.addPass(createAssignConcatenations());
}

/// What gfortran's options add to a program before it is optimized.
static void addRequestedCode(mlir::PassManager &pm, const Options &options) {
  if (options.checksAnything())
    pm.addPass(
        createInsertChecks({options.checkBounds, options.checkPointers,
                            options.checkLoops, options.checkTemporaries}));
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

void spruce::addHLFIRPasses(mlir::PassManager &pm, fir::EnableOpenMP openMP,
                            llvm::OptimizationLevel level) {
  const Options &options = getOptions();
  bool optimize = level != llvm::OptimizationLevel::O0;
  printOwnDiagnostics(*pm.getContext(), options);
  if (bool all = options.warns("realloc-lhs-all");
      all || options.warns("realloc-lhs"))
    pm.addPass(createReportReallocations(
        {all, options.isError(all ? "realloc-lhs-all" : "realloc-lhs")}));
  pm.addPass(createDescribeProcedures());
  pm.addPass(createKeepEnvironment({options.trappedExceptions != 0}));
  pm.addPass(createCheckStatements());
  pm.addPass(createRepairPointerResults());
  pm.addPass(createRepairAssignments());
  pm.addPass(createRunningExtrema());
  // These run at every level, since Flang's own lowering misses some overlaps.
  pm.addPass(createExpandWhere());
  pm.addPass(createExpandForall());
  pm.addPass(createRepairOrderedAssignments());
  pm.addPass(createPrepareOrderedAssignments());
  pm.addPass(createLowerOrderedAssignments());
  pm.addPass(createFinishOrderedAssignments());
  pm.addPass(createSkipMasked({/*reductions=*/!optimize}));
  addRequestedCode(pm, options);
  if (optimize)
    addArrayPasses(pm, level);
  else
    pm.addPass(createLowerSweeps());
  if (options.warns("array-temporaries"))
    pm.addPass(createReportTemporaries({options.isError("array-temporaries")}));

  pm.addPass(createDestroyCopies());
  pm.addPass(hlfir::createLowerHLFIRIntrinsics());
  pm.addPass(hlfir::createBufferizeHLFIR());
  if (optimize) {
    // Bufferization makes assignments of its own.
    pm.addPass(createScalarizeAssignments());
    pm.addPass(createLowerSweeps());
    pm.addPass(createRepairAssignments());
    pm.addPass(createAssignRecords());
    pm.addPass(createShortcutRuntime());
    pm.addPass(createHoistDescriptors());
    if (options.checksAnything())
      pm.addPass(createVersionChecks());
    pm.addPass(createFoldSections());
    pm.addPass(createSplitLoops());
    pm.addPass(createTagStorage());
  }
  pm.addPass(createMarkRecursion());
  pm.addPass(hlfir::createConvertHLFIRtoFIR());

  if (openMP != fir::EnableOpenMP::None)
    addOpenMPPassesOnFIR(pm, openMP);
  pm.addPass(createReplaceRecordCalls());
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
  // By now DO CONCURRENT is a nest of plain loops.
  if (optimize)
    pm.addPass(createVersionStrides());
  pm.addPass(createLowerChecks());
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
  addHLFIRPasses(pm, openMP, config.OptLevel);
  pm.addPass(std::make_unique<Verify>());
  addFIRPasses(pm, config);
  addCodeGenPasses(pm, config, inputFile);
  pm.addPass(std::make_unique<Verify>());
}
