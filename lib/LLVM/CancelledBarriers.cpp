//===- CancelledBarriers.cpp - Barriers in a region that CANCEL ends ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thread that cancels its region waits at a last barrier. As LLVM translates
// the region, the others leave the barrier that meets it and then wait in vain
// at that last one, or at an implicit barrier do not leave at all.
//
//===----------------------------------------------------------------------===//

#include "CancelledBarriers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

static bool calls(const Instruction &instruction, StringRef name) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == name;
}

/// The barrier to which `cancel` sends its thread, or null.
static CallInst *findLastBarrier(CallInst &cancel) {
  auto *branch = dyn_cast<BranchInst>(cancel.getParent()->getTerminator());
  if (!branch || !branch->isConditional())
    return nullptr;
  for (BasicBlock *block = branch->getSuccessor(1); block;
       block = block->getSingleSuccessor())
    for (Instruction &instruction : *block)
      if (calls(instruction, "__kmpc_cancel_barrier") &&
          instruction.use_empty())
        return cast<CallInst>(&instruction);
  return nullptr;
}

static void matchBarriers(Function &region, CallInst &last) {
  BasicBlock *end = last.getParent();
  if (isa<PHINode>(end->front()))
    return;
  DominatorTree dominators(region);
  // The code at the end may use what is defined up to here.
  BasicBlock *start = dominators.getNode(end)->getIDom()->getBlock();
  SmallVector<CallInst *> barriers;
  for (Instruction &instruction : instructions(region))
    if (&instruction != &last &&
        (calls(instruction, "__kmpc_barrier") ||
         calls(instruction, "__kmpc_cancel_barrier")) &&
        dominators.properlyDominates(start, instruction.getParent()))
      barriers.push_back(cast<CallInst>(&instruction));

  FunctionCallee wait = region.getParent()->getOrInsertFunction(
      "__kmpc_barrier",
      FunctionType::get(Type::getVoidTy(region.getContext()),
                        last.getFunctionType()->params(), /*isVarArg=*/false));
  IRBuilder<> builder(&region.front(), region.front().begin());
  Value *hasLeft = builder.CreateAlloca(builder.getInt1Ty());
  builder.CreateStore(builder.getFalse(), hasLeft);
  for (CallInst *barrier : barriers) {
    builder.SetInsertPoint(barrier);
    CallInst *checked = builder.CreateCall(
        last.getCalledFunction(), SmallVector<Value *>(barrier->args()));
    Value *isCancelled = builder.CreateIsNotNull(checked);
    builder.CreateStore(isCancelled, hasLeft);
    // A slow thread must not see the request of one that has gone on.
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        builder.CreateNot(isCancelled), barrier, /*Unreachable=*/false));
    builder.CreateCall(wait, SmallVector<Value *>(barrier->args()));
    if (barrier->use_empty())
      SplitBlockAndInsertIfThen(isCancelled, barrier, /*Unreachable=*/false)
          ->setSuccessor(0, end);
    else
      barrier->replaceAllUsesWith(checked);
    barrier->eraseFromParent();
  }
  builder.SetInsertPoint(&last);
  Value *mustWait =
      builder.CreateNot(builder.CreateLoad(builder.getInt1Ty(), hasLeft));
  last.moveBefore(
      SplitBlockAndInsertIfThen(mustWait, &last, /*Unreachable=*/false)
          ->getIterator());
}

PreservedAnalyses spruce::MatchCancelledBarriers::run(Module &module,
                                                      ModuleAnalysisManager &) {
  // The third argument of libomp's routine says which construct it cancels.
  constexpr unsigned kindPosition = 2, parallelKind = 1;
  Function *cancel = module.getFunction("__kmpc_cancel");
  if (!cancel)
    return PreservedAnalyses::all();
  MapVector<Function *, CallInst *> lastBarriers;
  for (User *user : cancel->users())
    if (auto *call = dyn_cast<CallInst>(user);
        call && match(call->getArgOperand(kindPosition),
                      PatternMatch::m_SpecificInt(parallelKind)))
      if (CallInst *last = findLastBarrier(*call))
        lastBarriers[call->getFunction()] = last;
  for (auto [region, last] : lastBarriers)
    matchBarriers(*region, *last);
  return PreservedAnalyses::none();
}
