//===- Plugin.cpp - Add Spruce's passes to LLVM's pipeline ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CancelledBarriers.h"
#include "spruce/LLVM/Passes.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

/// A plugin's callback takes no state.
static bool vectorizesLoops = false, addsVectorMath = false;
static spruce::PassAdder addEarlyPasses, addLastPasses;

static void addPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes,
                                             OptimizationLevel level) {
    passes.addPass(createModuleToFunctionPassAdaptor(spruce::ScopeAliases()));
    passes.addPass(spruce::TuneTarget());
    if (level != OptimizationLevel::O0)
      passes.addPass(spruce::TuneMemory(level == OptimizationLevel::O3));
    else
      passes.addPass(
          createModuleToFunctionPassAdaptor(spruce::SpillArguments()));
    passes.addPass(spruce::MatchCancelledBarriers());
    passes.addPass(spruce::LinkEmbedded());
    addEarlyPasses(passes);
    passes.addPass(spruce::StrictArithmetic());
  });
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level,
         ThinOrFullLTOPhase) {
        if (level != OptimizationLevel::O0)
          passes.addPass(spruce::SplitProcedures());
      });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes,
                                             OptimizationLevel level,
                                             ThinOrFullLTOPhase phase) {
    if (level != OptimizationLevel::O0)
      passes.addPass(createModuleToFunctionPassAdaptor(spruce::ShortenSums()));
    if (level.getSpeedupLevel() > 1)
      passes.addPass(createModuleToFunctionPassAdaptor(spruce::OrderLanes()));
    if (level.getSpeedupLevel() > 1 && !level.isOptimizingForSize())
      passes.addPass(createModuleToFunctionPassAdaptor(
          spruce::AvoidMaskedStores(phase != ThinOrFullLTOPhase::None)));
    if (phase == ThinOrFullLTOPhase::FullLTOPreLink)
      passes.addPass(
          createModuleToFunctionPassAdaptor(spruce::DropUnusedHints()));
    addLastPasses(passes);
  });
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (level.getSpeedupLevel() > 1 && !level.isOptimizingForSize()) {
          passes.addPass(LoopSimplifyPass());
          passes.addPass(spruce::PrefetchTiles());
        }
        if (level.getSpeedupLevel() > 1)
          passes.addPass(spruce::StridedLoops());
        if (vectorizesLoops && level.getSpeedupLevel() > 1)
          passes.addPass(spruce::VectorizeStrictLoops());
        passes.addPass(spruce::VectorFences());
        if (addsVectorMath)
          passes.addPass(spruce::VectorMath());
      });
}

/// Turns off two guesses of the vectorizer's, unless the user has chosen.
static void stopGuessing() {
  auto turnOff = [](StringRef name) {
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (option->getNumOccurrences() == 0)
      option->addOccurrence(0, name, "false");
  };
  // It would bet that each unknown stride is one. Loops that can win have such
  // a version already. In the rest the stride is a row's, and losing leaves
  // them a loop that is not even unrolled.
  turnOff("enable-mem-access-versioning");
  // It would test for overlap once for a whole nest, which fails wherever one
  // column is computed from another.
  turnOff("hoist-runtime-checks");
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "spruce", "1", addPasses};
}

Expected<PassPlugin> spruce::loadOwnPlugin(bool vectorizes, bool usesVectorMath,
                                           PassAdder addEarly,
                                           PassAdder addLast) {
  addLastPasses = std::move(addLast);
  addEarlyPasses = std::move(addEarly);
  vectorizesLoops = vectorizes;
  addsVectorMath = usesVectorMath;
  stopGuessing();
  // To dlopen, an empty name is the program itself.
  return PassPlugin::Load("");
}
