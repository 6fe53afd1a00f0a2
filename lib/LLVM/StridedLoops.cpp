//===- StridedLoops.cpp - Leave strided loops to the unroller -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

/// Filling a vector one element at a time costs as much as this many operations
/// on each element.
static constexpr unsigned operationsPerAccess = 4;

/// Whether `address` moves by a stride that only run time knows.
static bool isStrided(const SCEV *address, const Loop &loop) {
  const auto *steps = dyn_cast<SCEVAddRecExpr>(address);
  return steps && steps->getLoop() == &loop && steps->isAffine() &&
         !isa<SCEVConstant>(steps->getOperand(1));
}

static bool isBoundByStrides(const Loop &loop, ScalarEvolution &forms) {
  unsigned strided = 0, others = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &operation : *block) {
      if (isa<CallInst>(operation) ||
          operation.getOpcode() == Instruction::FDiv)
        return false;
      Value *address = getLoadStorePointerOperand(&operation);
      if (address && isStrided(forms.getSCEV(address), loop))
        ++strided;
      else
        others += operation.getType()->isFloatingPointTy();
    }
  return strided > 0 && others <= strided * operationsPerAccess;
}

PreservedAnalyses spruce::StridedLoops::run(Function &function,
                                            FunctionAnalysisManager &analyses) {
  if (!function.getParent()->getTargetTriple().isX86())
    return PreservedAnalyses::all();
  for (Loop *loop :
       analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (loop->isInnermost() &&
        hasVectorizeTransformation(loop) == TM_Unspecified &&
        isBoundByStrides(*loop,
                         analyses.getResult<ScalarEvolutionAnalysis>(function)))
      addStringMetadataToLoop(loop, "llvm.loop.vectorize.enable", 0);
  // A hint on a loop changes no analysis.
  return PreservedAnalyses::all();
}
