//===- TuneTarget.cpp - Correct LLVM's view of a processor ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

PreservedAnalyses spruce::TuneTarget::run(Module &module,
                                          ModuleAnalysisManager &) {
  for (Function &function : module) {
    if (!function.getFnAttribute("target-cpu")
             .getValueAsString()
             .starts_with("znver"))
      continue;
    std::string features =
        function.getFnAttribute("target-features").getValueAsString().str();
    // The user's own choices come later, and so prevail.
    function.addFnAttr("target-features",
                       "+prefer-no-gather,+prefer-no-scatter" +
                           (features.empty() ? "" : "," + features));
  }
  return PreservedAnalyses::none();
}
