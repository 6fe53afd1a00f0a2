//===- SplitProcedures.cpp - Cut a very long procedure into parts ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For each loop, many of LLVM's passes visit all the conditions above it, all
// the uses of its bounds or all of the loop around it, so their time is
// quadratic in a function's loops.
//
// Blocks still lie in source order. A cut never falls under a short
// branch, so a loop stays with its guards and its other versions.
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"
#include <numeric>

using namespace llvm;
using namespace spruce;
using tuning::procedurePartSize;

namespace {
/// Places number the blocks, and a cut at a place lies just before its block.
class PartFinder {
public:
  explicit PartFinder(Function &function);
  SmallVector<ArrayRef<BasicBlock *>> findParts() const;

private:
  bool forbidCuts(size_t first, size_t end);
  void keepStackIntact(Instruction &instruction);
  size_t findEnd(size_t start) const;
  size_t getSize(size_t start, size_t end) const {
    return sizesBefore[end] - sizesBefore[start];
  }

  SmallVector<BasicBlock *, 0> blocks;
  DenseMap<BasicBlock *, size_t> places;
  SmallVector<size_t, 0> sizesBefore = {0};
  /// How many short branches and scopes pass over each cut.
  SmallVector<int, 0> spansOver;
  /// The blocks that need the procedure's own frame.
  SmallPtrSet<BasicBlock *, 8> staying;
};
} // namespace

/// Fails if the span is a long one.
bool PartFinder::forbidCuts(size_t first, size_t end) {
  if (getSize(first, end) >= procedurePartSize)
    return false;
  ++spansOver[first];
  --spansOver[end];
  return true;
}

/// The stack must be restored in the function that saved it.
void PartFinder::keepStackIntact(Instruction &instruction) {
  using namespace PatternMatch;
  auto save = m_Intrinsic<Intrinsic::stacksave>();
  if (isa<AllocaInst, ReturnInst>(instruction) ||
      (match(&instruction, m_Intrinsic<Intrinsic::stackrestore>()) &&
       !match(instruction.getOperand(0), save)))
    staying.insert(instruction.getParent());
  if (!match(&instruction, save))
    return;
  SmallVector<size_t> ends = {places.lookup(instruction.getParent())};
  for (User *user : instruction.users())
    ends.push_back(places.lookup(cast<Instruction>(user)->getParent()));
  if (!all_of(instruction.users(), IsaPred<CallInst>) ||
      !forbidCuts(*min_element(ends) + 1, *max_element(ends) + 1))
    for (size_t place : ends)
      staying.insert(blocks[place]);
}

PartFinder::PartFinder(Function &function) {
  for (BasicBlock &block : function) {
    places[&block] = blocks.size();
    blocks.push_back(&block);
    sizesBefore.push_back(sizesBefore.back() + block.size());
  }
  spansOver.resize(blocks.size() + 1);
  for (auto [from, block] : enumerate(blocks)) {
    for (BasicBlock *successor : successors(block)) {
      size_t to = places.lookup(successor);
      // A cut may lie just before the target, whichever way the branch goes.
      forbidCuts(std::min(from, to) + 1, to > from ? to : from + 1);
    }
    for (Instruction &instruction : *block)
      keepStackIntact(instruction);
  }
  std::partial_sum(spansOver.begin(), spansOver.end(), spansOver.begin());
}

/// The end of a part that is entered only at `start`; that place if none is.
size_t PartFinder::findEnd(size_t start) const {
  size_t end = start, lastSource = start;
  for (size_t at = start; at < blocks.size(); ++at) {
    if (getSize(start, end) >= procedurePartSize ||
        getSize(start, at) > 3 * procedurePartSize ||
        staying.contains(blocks[at]))
      break;
    if (at != start)
      for (BasicBlock *predecessor : predecessors(blocks[at])) {
        size_t source = places.lookup(predecessor);
        // A long loop is cut like the code around it.
        if (source < start ||
            (source > at && getSize(at, source) >= procedurePartSize))
          return end;
        lastSource = std::max(lastSource, source);
      }
    if (lastSource <= at && spansOver[at + 1] == 0)
      end = at + 1;
  }
  return end;
}

SmallVector<ArrayRef<BasicBlock *>> PartFinder::findParts() const {
  SmallVector<ArrayRef<BasicBlock *>> parts;
  // The entry block stays.
  for (size_t start = 1, end; start < blocks.size();
       start = std::max(end, start + 1)) {
    end = spansOver[start] == 0 ? findEnd(start) : start;
    if (getSize(start, end) >= procedurePartSize / 8)
      parts.push_back(ArrayRef(blocks).slice(start, end - start));
  }
  return parts;
}

/// Short loops do not count. They are unrolled, and their small arrays stay in
/// registers only within one function.
static bool hasTooManyLoops(Function &function,
                            FunctionAnalysisManager &analyses) {
  auto loops = analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder();
  size_t count = 0;
  return loops.size() > tuning::maxLoopsInProcedure &&
         any_of(loops, [&](Loop *loop) {
           int64_t trips = analyses.getResult<ScalarEvolutionAnalysis>(function)
                               .getSmallConstantTripCount(loop);
           count += trips == 0 || trips > tuning::longestUnrolled;
           return count > tuning::maxLoopsInProcedure;
         });
}

static void splitProcedure(Function &function) {
  removeUnreachableBlocks(function);
  PartFinder finder(function);
  CodeExtractorAnalysisCache cache(function);
  for (ArrayRef<BasicBlock *> blocks : finder.findParts()) {
    CodeExtractor extractor(blocks, /*DT=*/nullptr, /*AggregateArgs=*/false,
                            /*BFI=*/nullptr, /*BPI=*/nullptr, /*AC=*/nullptr,
                            /*AllowVarArgs=*/false, /*AllowAlloca=*/false,
                            /*AllocationBlock=*/nullptr, "part");
    Function *part = extractor.extractCodeRegion(cache);
    if (!part)
      continue;
    part->removeFnAttr(Attribute::AlwaysInline);
    part->addFnAttr(Attribute::NoInline);
    if (part->hasFnAttribute(Attribute::StrictFP))
      cast<CallInst>(part->user_back())->addFnAttr(Attribute::StrictFP);
  }
}

PreservedAnalyses
spruce::SplitProcedures::run(Module &module, ModuleAnalysisManager &analyses) {
  FunctionAnalysisManager &ofFunctions =
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module)
          .getManager();
  SmallVector<Function *> chosen;
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasOptNone() &&
        !module.getTargetTriple().isGPU() &&
        hasTooManyLoops(function, ofFunctions))
      chosen.push_back(&function);
  for (Function *function : chosen)
    splitProcedure(*function);
  return chosen.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
