//===- HoistDescriptors.cpp - Load a pointer once for a whole loop --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Iterators.h"
#include "spruce/Emit/Ahead.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_HOISTDESCRIPTORS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

static Value emitHasTrips(CodeBuilder &builder, LoopLikeOpInterface loop) {
  Value hasTrips = builder.boolean(true);
  auto require = [&](Value first, Value last, Value step) {
    Value isForward = builder.less(builder.index(0), step);
    Value forward = builder.atMost(first, last);
    hasTrips =
        builder.both(hasTrips, builder.select(isForward, forward,
                                              builder.atMost(last, first)));
  };
  if (auto plain = dyn_cast<fir::DoLoopOp>(*loop)) {
    require(plain.getLowerBound(), plain.getUpperBound(), plain.getStep());
    return hasTrips;
  }
  auto concurrent = cast<fir::DoConcurrentLoopOp>(*loop);
  for (auto [first, last, step] :
       llvm::zip(concurrent.getLowerBound(), concurrent.getUpperBound(),
                 concurrent.getStep()))
    require(first, last, step);
  return hasTrips;
}

static bool isInnermost(Operation *loop) {
  return !loop->walk([&](Operation *op) {
                return op != loop && op->getNumRegions() != 0 &&
                               !isa<fir::IfOp>(op)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

/// `statement` is `loop`, or the operation that wraps it.
static void hoistDescriptors(LoopLikeOpInterface loop, Operation *statement,
                             const ModuleFacts &facts) {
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
  CodeBuilder builder(statement);
  auto uses = llvm::to_vector(llvm::make_pointer_range(statement->getUses()));
  Values ifEmpty = loop.getInits();
  auto plain = dyn_cast<fir::DoLoopOp>(statement);
  if (plain && plain.getFinalValue())
    ifEmpty.insert(ifEmpty.begin(), plain.getLowerBound());
  Value hasTrips = emitHasTrips(builder, loop);
  builder.setInsertionPointAfter(statement);
  Values results = builder.choose(
      hasTrips, statement->getResultTypes(),
      [&] {
        TripPreview ahead(builder, variation);
        Values hoisted = llvm::map_to_vector<4>(
            loads, [&](fir::LoadOp load) { return ahead.get(load); });
        for (auto [load, descriptor] : llvm::zip(loads, hoisted))
          load.replaceAllUsesWith(descriptor);
        loop->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
          if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
            op->erase();
        });
        statement->moveBefore(builder.getBlock(), builder.getInsertionPoint());
        return Values(statement->getResults());
      },
      [&] { return ifEmpty; });
  for (OpOperand *use : uses)
    use->set(results[cast<OpResult>(use->get()).getResultNumber()]);
}

namespace {
struct HoistDescriptors : spruce::impl::HoistDescriptorsBase<HoistDescriptors> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (Operation *loop :
         collect<fir::DoLoopOp, fir::DoConcurrentLoopOp>(getOperation())) {
      Operation *statement =
          isa<fir::DoLoopOp>(loop) ? loop : loop->getParentOp();
      // OpenMP's passes look for these loops where they are.
      if (!statement->getParentOfType<omp::WorkshareOp>() &&
          !statement->getParentOfType<omp::WorkdistributeOp>())
        hoistDescriptors(cast<LoopLikeOpInterface>(loop), statement, facts);
    }
  }
};
} // namespace
