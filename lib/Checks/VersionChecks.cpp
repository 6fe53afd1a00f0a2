//===- VersionChecks.cpp - Take checks out of loops -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_VERSIONCHECKS
#include "spruce/Checks/Passes.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

/// Returns whether it made a second version.
static bool versionChecks(fir::DoLoopOp loop, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  LoopVariation variation(loop, analysis);
  SmallVector<CheckOp> checks = collect<CheckOp>(loop);
  auto isKnown = [&](Value value) { return variation.get(value).isAvailable; };
  // A check that forbids a condition stays in the loop unless the condition is
  // invariant.
  llvm::erase_if(checks, [&](CheckOp check) {
    return !llvm::all_of(check->getOperands().drop_back(), isKnown) ||
           (!variation.get(check.getActive()).canHoist() &&
            fir::getIntIfConstant(check.getValue()));
  });
  if (checks.empty())
    return false;

  CodeBuilder builder(loop);
  Value first = loop.getLowerBound(), step = loop.getStep();
  Value trips =
      builder.divide(builder.subtract(loop.getUpperBound(), first), step);
  Value allPass = builder.boolean(true);
  for (Value end : {first, builder.add(first, builder.multiply(trips, step))}) {
    TripPreview trip(builder, variation);
    trip.setIndex(loop.getInductionVar(), end);
    for (CheckOp check : checks) {
      Value value = trip.get(check.getValue());
      Value above = builder.atMost(trip.get(check.getLower()), value);
      Value passes = builder.both(
          above, builder.atMost(value, trip.get(check.getUpper())));
      if (variation.get(check.getActive()).canHoist())
        passes =
            builder.either(passes, builder.negate(trip.get(check.getActive())));
      allPass = builder.both(allPass, passes);
    }
    allPass = builder.both(allPass, trip.emitIsExact());
  }

  Values results = builder.choose(
      allPass, loop.getResultTypes(),
      [&] {
        IRMapping mapping;
        Operation *fast = builder.clone(*loop, mapping);
        for (CheckOp check : checks)
          mapping.lookup(check.getOperation())->erase();
        return Values(fast->getResults());
      },
      [&] {
        Operation *checked = builder.clone(*loop);
        markCold(checked);
        return Values(checked->getResults());
      });
  loop->replaceAllUsesWith(results);
  loop.erase();
  return true;
}

namespace {
struct VersionChecks : spruce::impl::VersionChecksBase<VersionChecks> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto procedure : getOperation().getOps<func::FuncOp>()) {
      size_t growth = 0;
      for (fir::DoLoopOp loop : collect<fir::DoLoopOp>(procedure)) {
        if (growth >= tuning::maxVersionGrowth || loop->hasAttr(marks::cold) ||
            !isInnermost(loop))
          continue;
        size_t size = countOperations(loop);
        if (size <= tuning::maxCheckedLoopSize && versionChecks(loop, facts))
          growth += size;
      }
    }
  }
};
} // namespace
