//===- CheckLoops.cpp - The checks of -fcheck=do --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CHECKLOOPS
#include "spruce/Flang/Passes.h"
#include "spruce/Support/Checker.h"

using namespace mlir;
using namespace spruce;

/// A DO loop with a branch in it keeps its trip count in a nameless variable.
static bool isTripCount(arith::DivSIOp quotient) {
  auto store = quotient->hasOneUse()
                   ? dyn_cast<fir::StoreOp>(*quotient->user_begin())
                   : nullptr;
  auto sum = quotient.getLhs().getDefiningOp<arith::AddIOp>();
  return store && store.getMemref().getDefiningOp<fir::AllocaOp>() && sum &&
         sum.getRhs() == quotient.getRhs() &&
         sum.getLhs().getDefiningOp<arith::SubIOp>();
}

/// Only a call can change a DO variable, since the front end refuses a plain
/// assignment to one.
static void checkLoopVariable(fir::DoLoopOp loop, MemoryAnalysis &analysis) {
  auto store = dyn_cast<fir::StoreOp>(loop.getBody()->front());
  if (!store || !isa<BlockArgument>(store.getValue()) ||
      !store.getValue().getType().isInteger() ||
      !holds<fir::CallOp, fir::DispatchOp>(loop))
    return;
  Checker builder(loop.getBody()->getTerminator(), analysis);
  builder.loc = loop.getLoc();
  builder.requireEqual(builder.load(store.getMemref()), store.getValue(),
                       "DO variable '" + getVariableName(store.getMemref()) +
                           "' was changed from {1} to {0} in its loop");
}

static void checkLoop(Operation *op, MemoryAnalysis &analysis) {
  auto checkStep = [&](Operation *before, Value step) {
    Checker(before, analysis)
        .requireNonzero(step, "the step of a DO loop is zero");
  };
  if (auto loop = dyn_cast<fir::DoLoopOp>(op)) {
    checkStep(loop, loop.getStep());
    checkLoopVariable(loop, analysis);
  } else if (auto input = dyn_cast<fir::IterWhileOp>(op)) {
    checkStep(input, input.getStep());
  } else if (auto concurrent = dyn_cast<fir::DoConcurrentLoopOp>(op)) {
    for (Value step : concurrent.getStep())
      checkStep(op->getParentOp(), step);
  } else if (auto quotient = dyn_cast<arith::DivSIOp>(op);
             quotient && isTripCount(quotient)) {
    checkStep(op, quotient.getRhs());
  }
}

namespace {
struct CheckLoops : spruce::impl::CheckLoopsBase<CheckLoops> {
  void runOnOperation() override {
    MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
    for (auto procedure : getOperation().getOps<func::FuncOp>())
      for (Operation *op : collect<Operation *>(procedure))
        checkLoop(op, analysis);
  }
};
} // namespace
