//===- HoistDescriptors.cpp - Load a pointer once for a whole loop --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_HOISTDESCRIPTORS
#include "mlir/IR/Iterators.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

static void hoistDescriptors(fir::DoLoopOp loop, const ModuleFacts &facts) {
  if (!isInnermost(loop))
    return;
  MemoryAnalysis analysis(facts);
  LoopVariation variation(loop, analysis, LoopVariation::Placement::Guarded);
  SmallVector<fir::LoadOp> loads = collect<fir::LoadOp>(loop);
  llvm::erase_if(loads, [&](fir::LoadOp load) {
    return !isa<fir::BoxType>(load.getType()) ||
           !fir::isPointerType(load.getType()) ||
           fir::getBoxRank(load.getType()) == 0 ||
           !variation.get(load).canHoist();
  });
  if (loads.empty())
    return;

  // A loop without trips leaves its DO variable at the first value.
  CodeBuilder builder(loop);
  Values ifEmpty = loop.getInitArgs();
  if (loop.getFinalValue())
    ifEmpty.insert(ifEmpty.begin(), loop.getLowerBound());
  Value hasTrips = builder.hasTrips(loop.getLowerBound(), loop.getUpperBound(),
                                    loop.getStep());
  auto hoist = [&] {
    TripPreview ahead(builder, variation);
    Values hoisted = llvm::map_to_vector<4>(
        loads, [&](fir::LoadOp load) { return ahead.get(load); });
    for (auto [load, descriptor] : llvm::zip(loads, hoisted))
      load.replaceAllUsesWith(descriptor);
    loop->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
        op->erase();
    });
    builder.moveHere(loop);
    return Values(loop->getResults());
  };
  builder.wrap(loop, [&] {
    return builder.choose(hasTrips, loop->getResultTypes(), hoist,
                          [&] { return ifEmpty; });
  });
}

namespace {
struct HoistDescriptors : spruce::impl::HoistDescriptorsBase<HoistDescriptors> {
  void runOnOperation() override {
    // OpenMP's passes look for the loops of these constructs where they are.
    for (auto loop : collect<fir::DoLoopOp>(getOperation()))
      if (!loop->getParentOfType<omp::WorkshareOp>() &&
          !loop->getParentOfType<omp::WorkdistributeOp>())
        hoistDescriptors(loop, getAnalysis<ModuleFacts>());
  }
};
} // namespace
