//===- DropUnusedHints.cpp - Forget hints that the vectorizer left --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

PreservedAnalyses
spruce::DropUnusedHints::run(Function &function,
                             FunctionAnalysisManager &analyses) {
  constexpr StringLiteral width = "llvm.loop.vectorize.width";
  for (Loop *loop :
       analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (getIntLoopAttribute(loop, width) > 1)
      loop->setLoopID(makePostTransformationMetadata(
          function.getContext(), loop->getLoopID(), {width}, {}));
  // A hint on a loop changes no analysis.
  return PreservedAnalyses::all();
}
