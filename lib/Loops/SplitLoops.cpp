//===- SplitLoops.cpp - Cut loops where a shift wraps around --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An operation marked `spruce.split` keeps its result for a long run of
// indices. The loop becomes a loop over such runs, around one copy of itself in
// which those results are constants. A short body gets a copy for each way
// through it, which LLVM would make only for the first branch or two.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SPLITLOOPS
#include "spruce/Loops/Passes.h"
#include "spruce/Support/Recipes.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

/// The marked operations that compare or divide the index, plus an offset that
/// is fixed within a run.
static SmallVector<Operation *> findCuts(fir::DoLoopOp loop,
                                         LoopVariation &variation) {
  SmallVector<Operation *> cuts;
  loop.getBody()->walk([&](Operation *op) {
    if (!op->hasAttr(marks::split))
      return;
    Variation x = variation.get(op->getOperand(0));
    if (!x.isAvailable || !variation.get(op->getOperand(1)).canHoist())
      return;
    auto test = dyn_cast<arith::CmpIOp>(op);
    int64_t slope = x.slopes.front().value_or(0);
    bool isCut = test ? std::abs(slope) == 1 &&
                            test.getPredicate() == arith::CmpIPredicate::sle
                      : slope == 1;
    if (isCut)
      cuts.push_back(op);
    if (isCut || x.isInvariant())
      variation.assumeInvariant(op->getResult(0));
  });
  return cuts;
}

/// For how many indices after the start of a run `cut` keeps its result.
static Value countRemaining(CodeBuilder &builder, TripPreview &atStart,
                            Operation *cut, bool rises) {
  Value result = atStart.get(cut->getResult(0));
  Value x = atStart.get(cut->getOperand(0));
  Value bound = atStart.get(cut->getOperand(1));
  if (isa<arith::DivSIOp>(cut))
    return builder.subtract(builder.multiply(builder.add(result, 1), bound),
                            builder.add(x, 1));
  Value forever = builder.index(INT64_MAX);
  return rises ? builder.select(result, builder.subtract(bound, x), forever)
               : builder.select(result, forever,
                                builder.subtract(x, builder.add(bound, 1)));
}

/// Takes the branches that no longer change out of `loop`, in at most `copies`
/// versions of it.
static void unswitch(fir::DoLoopOp loop, size_t copies,
                     const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  LoopVariation variation(loop, analysis);
  auto branches = loop.getBody()->getOps<fir::IfOp>();
  auto branch = llvm::find_if(branches, [&](fir::IfOp each) {
    return variation.get(each.getCondition()).canHoist();
  });
  if (copies < 2 || branch == branches.end())
    return;
  CodeBuilder builder(loop);
  Value inside = (*branch).getCondition();
  Value condition = TripPreview(builder, variation).get(inside);
  inside.replaceUsesWithIf(condition, [&](OpOperand &use) {
    return loop->isAncestor(use.getOwner());
  });
  SmallVector<fir::DoLoopOp, 2> versions;
  auto makeVersion = [&](bool isTrue) {
    versions.push_back(cast<fir::DoLoopOp>(builder.clone(*loop)));
    settleBranches(versions.back(), condition, isTrue);
    return Values(versions.back().getResults());
  };
  loop.replaceAllUsesWith(builder.choose(
      condition, loop.getResultTypes(), [&] { return makeVersion(true); },
      [&] { return makeVersion(false); }));
  loop.erase();
  for (fir::DoLoopOp version : versions)
    unswitch(version, copies / 2, facts);
}

static void split(fir::DoLoopOp loop, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  LoopVariation variation(loop, analysis, LoopVariation::Placement::Guarded);
  SmallVector<Operation *> cuts = findCuts(loop, variation);
  if (cuts.empty())
    return;

  CodeBuilder builder(loop);
  Value first = loop.getLowerBound(), last = loop.getUpperBound();
  Values state = {builder.boolean(true), first};
  llvm::append_range(state, loop.getInitArgs());
  auto runOnce = [&](Value, ValueRange current) {
    Value start = current[1], remaining = builder.subtract(last, start);
    TripPreview atStart(builder, variation);
    atStart.setIndex(loop.getInductionVar(), start);
    for (Operation *cut : cuts) {
      bool rises = variation.get(cut->getOperand(0)).slopes.front() == 1;
      remaining =
          builder.min(remaining, countRemaining(builder, atStart, cut, rises));
    }
    for (Operation *cut : cuts)
      cut->replaceAllUsesWith(ValueRange(atStart.get(cut->getResult(0))));
    Value end = builder.add(start, remaining);

    builder.moveHere(loop);
    loop.setLowerBound(start);
    loop.setUpperBound(end);
    for (auto [initial, carried] :
         llvm::zip(loop.getInitsMutable(), current.drop_front(2)))
      initial.set(carried);
    Values next = {builder.less(end, last), builder.add(end, 1)};
    llvm::append_range(next, loop.getResults());
    return next;
  };
  builder.wrap(loop, [&] {
    state = builder.foldWhile(first, last, 1, state, runOnce);
    return Values(llvm::drop_begin(state, 2));
  });
  tellDecision(builder.loc,
               "loop is cut where a shift wraps, or an operand ends");
}

static bool isWorthSplitting(fir::DoLoopOp loop) {
  std::optional<int64_t> first = fir::getIntIfConstant(loop.getLowerBound());
  std::optional<int64_t> last = fir::getIntIfConstant(loop.getUpperBound());
  return fir::getIntIfConstant(loop.getStep()) == 1 && !loop.getFinalValue() &&
         !loop->hasAttr(marks::cold) &&
         !(first && last && *last - *first < tuning::shortestSplit) &&
         !loop->getParentOfType<omp::WorkdistributeOp>() &&
         !holds<LoopLikeOpInterface>(loop);
}

namespace {
struct SplitLoops : spruce::impl::SplitLoopsBase<SplitLoops> {
  void runOnOperation() override {
    for (auto loop : collect<fir::DoLoopOp>(getOperation()))
      if (isWorthSplitting(loop) && holds(loop, [](Operation *op) {
            return op->hasAttr(marks::split);
          })) {
        split(loop, getAnalysis<ModuleFacts>());
        if (countOperations(loop) <= tuning::maxUnswitchedSize)
          unswitch(loop, tuning::maxUnswitchedCopies,
                   getAnalysis<ModuleFacts>());
      }
  }
};
} // namespace
