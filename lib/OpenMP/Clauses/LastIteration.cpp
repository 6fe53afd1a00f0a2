//===- LastIteration.cpp - Which iteration stores a LASTPRIVATE -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// To tell the last iteration, lowering evaluates the loop's bounds once more in
// its body, where their variables may have changed or be private. It also adds
// the step to an index that may be HUGE.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FINDLASTITERATION
#include "../Regions/LoopNests.h"
#include "Surroundings.h"
#include "spruce/Synchronization/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// Lowering's test for one index is `step < 0 ? next < last : next > last`.
/// Returns that `next`, or null if `test` is something else.
static arith::AddIOp getNextIndex(arith::SelectOp test) {
  auto below = test.getTrueValue().getDefiningOp<arith::CmpIOp>(),
       above = test.getFalseValue().getDefiningOp<arith::CmpIOp>();
  return below && above && below.getLhs() == above.getLhs()
             ? below.getLhs().getDefiningOp<arith::AddIOp>()
             : nullptr;
}

static void repairTests(CodeBuilder &builder, omp::LoopNestOp nest) {
  // A statement of the user's reads the index from its variable.
  for (auto test :
       llvm::to_vector(nest.getRegion().getOps<arith::SelectOp>())) {
    arith::AddIOp next = getNextIndex(test);
    auto index = next ? dyn_cast<BlockArgument>(stripConversions(next.getLhs()))
                      : nullptr;
    if (!index || index.getOwner() != &nest.getRegion().front())
      continue;
    unsigned i = index.getArgNumber();
    builder.moveTo(getOutermost(nest));
    Value last = getIndex(
        builder, nest, i,
        builder.subtract(getTripCount(builder, nest, i), builder.word(1)));
    builder.moveTo(next);
    next->setOperand(1,
                     builder.convert(next.getType(), nest.getLoopSteps()[i]));
    test.replaceAllUsesWith(
        builder.equal(index, builder.convert(index.getType(), last)));
    test.erase();
  }
}

namespace {
struct FindLastIteration
    : spruce::impl::FindLastIterationBase<FindLastIteration> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto nest : collect<omp::LoopNestOp>(getOperation()))
      repairTests(builder, nest);
  }
};
} // namespace
