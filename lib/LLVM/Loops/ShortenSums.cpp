//===- ShortenSums.cpp - Keep multiplications off a sum's serial chain ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

/// The additions by which each trip takes `sum` to its next value.
static SmallVector<Instruction *> findChain(PHINode &sum, const Loop &loop) {
  SmallVector<Instruction *> chain;
  Value *next = sum.getIncomingValueForBlock(loop.getLoopLatch());
  for (Value *partial = &sum; partial != next; partial = chain.back()) {
    auto found = find_if(partial->users(), [&](User *user) {
      auto *step = cast<Instruction>(user);
      return loop.contains(step) && (step->getOpcode() == Instruction::FAdd ||
                                     step->getOpcode() == Instruction::FSub);
    });
    if (found == partial->user_end())
      return {};
    chain.push_back(cast<Instruction>(*found));
  }
  return chain;
}

PreservedAnalyses spruce::ShortenSums::run(Function &function,
                                           FunctionAnalysisManager &analyses) {
  if (!function.getParent()->getTargetTriple().isX86())
    return PreservedAnalyses::all();
  for (Loop *loop :
       analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->getLoopLatch())
      continue;
    size_t size = 0;
    for (BasicBlock *block : loop->blocks())
      size += block->size();
    for (PHINode &sum : loop->getHeader()->phis()) {
      if (!sum.getType()->isFloatingPointTy())
        continue;
      SmallVector<Instruction *> chain = findChain(sum, *loop);
      if (size <= chain.size() * spruce::tuning::instructionsPerAddition)
        for (Instruction *addition : chain)
          addition->setHasAllowContract(false);
    }
  }
  // A dropped flag changes no analysis.
  return PreservedAnalyses::all();
}
