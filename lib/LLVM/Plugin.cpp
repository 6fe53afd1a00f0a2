//===- Plugin.cpp - Add Spruce's passes to LLVM's pipeline ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

/// A plugin's callback takes no state.
static bool addsVectorMath = false;
static spruce::PassAdder addEarlyPasses;

static void addPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level) {
        passes.addPass(spruce::TuneTarget());
        if (level != OptimizationLevel::O0)
          passes.addPass(spruce::TuneMemory(level == OptimizationLevel::O3));
        passes.addPass(spruce::LinkEmbedded());
        addEarlyPasses(passes);
      });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes,
                                             OptimizationLevel level,
                                             ThinOrFullLTOPhase) {
    if (level != OptimizationLevel::O0)
      passes.addPass(createModuleToFunctionPassAdaptor(spruce::ShortenSums()));
  });
  if (addsVectorMath)
    builder.registerVectorizerStartEPCallback(
        [](FunctionPassManager &passes, OptimizationLevel) {
          passes.addPass(spruce::VectorMath());
        });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "spruce", "1", addPasses};
}

Expected<PassPlugin> spruce::loadOwnPlugin(bool usesVectorMath,
                                           PassAdder addEarly) {
  addEarlyPasses = std::move(addEarly);
  addsVectorMath = usesVectorMath;
  // To dlopen, an empty name is the program itself.
  return PassPlugin::Load("");
}
