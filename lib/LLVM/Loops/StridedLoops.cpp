//===- StridedLoops.cpp - Leave strided loops to the unroller -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace {
enum class Pattern { Dense, UnknownStride, WideStride, Indirect };
} // namespace

static Pattern classify(Instruction &access, const Loop &loop,
                        ScalarEvolution &forms) {
  const SCEV *address = forms.getSCEV(getLoadStorePointerOperand(&access));
  if (forms.getLoopDisposition(address, &loop) == ScalarEvolution::LoopVariant)
    return SCEVExprContains(address,
                            [&](const SCEV *part) {
                              const auto *leaf = dyn_cast<SCEVUnknown>(part);
                              return leaf && isa<LoadInst>(leaf->getValue()) &&
                                     !loop.isLoopInvariant(leaf->getValue());
                            })
               ? Pattern::Indirect
               : Pattern::Dense;
  const auto *steps = dyn_cast<SCEVAddRecExpr>(address);
  if (!steps || steps->getLoop() != &loop || !steps->isAffine())
    return Pattern::Dense;
  const auto *stride = dyn_cast<SCEVConstant>(steps->getOperand(1));
  if (!stride)
    return Pattern::UnknownStride;
  uint64_t bytes = access.getDataLayout()
                       .getTypeStoreSize(getLoadStoreType(&access))
                       .getKnownMinValue();
  return stride->getAPInt().abs().ugt(spruce::tuning::widestInterleaving *
                                      bytes)
             ? Pattern::WideStride
             : Pattern::Dense;
}

static bool storesBy(ArrayRef<Pattern> patterns, const Loop &loop,
                     ScalarEvolution &forms) {
  for (BasicBlock *block : loop.blocks())
    for (Instruction &operation : *block)
      if (isa<StoreInst>(operation) &&
          is_contained(patterns, classify(operation, loop, forms)))
        return true;
  return false;
}

/// Whether filling vectors with the accesses of the `costly` patterns would
/// take most of the time.
static bool isBoundBy(ArrayRef<Pattern> costly, const Loop &loop,
                      ScalarEvolution &forms) {
  unsigned strided = 0, others = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &operation : *block) {
      if (isa<CallInst>(operation) ||
          operation.getOpcode() == Instruction::FDiv)
        return false;
      if (isa<LoadInst, StoreInst>(operation) &&
          is_contained(costly, classify(operation, loop, forms)))
        ++strided;
      else
        others += operation.getType()->isFloatingPointTy();
    }
  return strided > 0 && others <= strided * spruce::tuning::operationsPerAccess;
}

/// LLVM unrolls a loop of unknown length only for a processor whose model has a
/// loop buffer. Those of Zen 1 and Zen 2 have none.
static bool isUnrolledUnasked(Loop &loop, ScalarEvolution &forms,
                              const TargetTransformInfo &target) {
  TargetTransformInfo::UnrollingPreferences preferences{};
  target.getUnrollingPreferences(&loop, forms, preferences, nullptr);
  return preferences.Runtime;
}

static void askToUnroll(Loop &loop, unsigned count) {
  if (hasUnrollTransformation(&loop) == TM_Unspecified)
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", count);
}

static void addHints(Loop &loop, ScalarEvolution &forms,
                     const TargetTransformInfo &target) {
  const Function &function = *loop.getHeader()->getParent();
  bool hasGather = target.isLegalMaskedGather(
      FixedVectorType::get(Type::getDoubleTy(function.getContext()), 4),
      Align(8));
  // Vectors also shorten a chain of reals, which can be worth filling them.
  bool hasChain = any_of(loop.getHeader()->phis(), [](const PHINode &phi) {
    return phi.getType()->isFloatingPointTy();
  });
  SmallVector<Pattern> costly = {Pattern::UnknownStride};
  if (!hasGather && !hasChain) {
    costly.push_back(Pattern::WideStride);
    if (storesBy({Pattern::Indirect}, loop, forms))
      costly.push_back(Pattern::Indirect);
  }
  if (!isBoundBy(costly, loop, forms))
    return;
  if (is_contained(costly, Pattern::Indirect)) {
    // The prefetcher follows each instruction alone, so that more copies of one
    // hide any order in the indices from it.
    askToUnroll(loop, 2);
  } else if (!isUnrolledUnasked(loop, forms, target)) {
    // There, storing whole vectors pays for filling them.
    if (!hasChain && !storesBy(costly, loop, forms))
      return;
    if (loop.getNumBlocks() == 1 && !function.hasOptSize() &&
        loop.getHeader()->size() <= spruce::tuning::longestUnrolledBody)
      askToUnroll(loop, 4);
  }
  addStringMetadataToLoop(&loop, "llvm.loop.vectorize.enable", 0);
}

PreservedAnalyses spruce::StridedLoops::run(Function &function,
                                            FunctionAnalysisManager &analyses) {
  if (!function.getParent()->getTargetTriple().isX86())
    return PreservedAnalyses::all();
  for (Loop *loop :
       analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (loop->isInnermost() &&
        hasVectorizeTransformation(loop) == TM_Unspecified)
      addHints(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function),
               analyses.getResult<TargetIRAnalysis>(function));
  // A hint on a loop changes no analysis.
  return PreservedAnalyses::all();
}
