//===- InsertChecks.cpp - Add the checks that -fcheck asks for ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checker.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/Checks/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_INSERTCHECKS
#include "spruce/Checks/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

static void requireNonzero(Operation *before, Value step, StringRef message,
                           MemoryAnalysis &analysis) {
  if (fir::getIntIfConstant(step).value_or(0) != 0)
    return;
  Checker builder(before, analysis);
  builder.forbid(builder.equal(builder.toIndex(step), builder.index(0)),
                 message);
}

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

/// The front end refuses a plain assignment to it, which leaves the calls.
static void checkLoopVariable(fir::DoLoopOp loop, MemoryAnalysis &analysis) {
  auto store = dyn_cast<fir::StoreOp>(loop.getBody()->front());
  if (!store || !isa<BlockArgument>(store.getValue()) ||
      !store.getValue().getType().isInteger() ||
      collect<fir::CallOp, fir::DispatchOp>(loop).empty())
    return;
  Checker builder(loop.getBody()->getTerminator(), analysis);
  builder.loc = loop.getLoc();
  builder.requireEqual(builder.make<fir::LoadOp>(store.getMemref()),
                       store.getValue(),
                       "DO variable '" + getVariableName(store.getMemref()) +
                           "' was changed from {1} to {0} in its loop");
}

static void checkLoop(Operation *op, MemoryAnalysis &analysis) {
  constexpr StringLiteral zeroStep = "the step of a DO loop is zero";
  if (auto loop = dyn_cast<fir::DoLoopOp>(op)) {
    requireNonzero(loop, loop.getStep(), zeroStep, analysis);
    checkLoopVariable(loop, analysis);
  } else if (auto input = dyn_cast<fir::IterWhileOp>(op)) {
    requireNonzero(input, input.getStep(), zeroStep, analysis);
  } else if (auto concurrent = dyn_cast<fir::DoConcurrentLoopOp>(op)) {
    for (Value step : concurrent.getStep())
      requireNonzero(op->getParentOp(), step, zeroStep, analysis);
  } else if (auto quotient = dyn_cast<arith::DivSIOp>(op);
             quotient && isTripCount(quotient)) {
    requireNonzero(op, quotient.getRhs(), zeroStep, analysis);
  }
}

static void checkBounds(Operation *op, MemoryAnalysis &analysis) {
  // No division of the user's has this type.
  if (auto quotient = dyn_cast<arith::DivSIOp>(op);
      quotient && quotient.getType().isIndex())
    requireNonzero(op, quotient.getRhs(), "a stride is zero", analysis);
  if (auto designate = dyn_cast<hlfir::DesignateOp>(op))
    checkSubscripts(designate, analysis);
  checkShapes(op, analysis);
}

static void noteCopy(Operation *op, MemoryAnalysis &analysis) {
  auto copy = dyn_cast<hlfir::CopyInOp>(op);
  if (!copy)
    return;
  Checker builder(op, analysis);
  Value isPresent = copy.getVarIsPresent();
  builder.when(isPresent ? isPresent : builder.boolean(true), [&] {
    Value isContiguous = builder.make<fir::IsContiguousBoxOp>(
        copy.getVar(), /*innermost=*/false);
    builder.forbid(builder.negate(isContiguous),
                   "an array temporary was created for the argument '" +
                       getVariableName(copy.getVar()) + "'",
                   /*isNote=*/true);
  });
}

/// These regions have a fixed form, which a check would break.
static bool takesNoChecks(Operation *op) {
  return isa<omp::AtomicUpdateOp, omp::AtomicCaptureOp>(op);
}

namespace {
struct InsertChecks : spruce::impl::InsertChecksBase<InsertChecks> {
  using InsertChecksBase::InsertChecksBase;

  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto procedure : getOperation().getOps<func::FuncOp>()) {
      SmallVector<Operation *> operations;
      procedure.walk<WalkOrder::PreOrder>([&](Operation *op) {
        operations.push_back(op);
        return takesNoChecks(op) ? WalkResult::skip() : WalkResult::advance();
      });
      MemoryAnalysis analysis(facts);
      // The bounds of a variable without storage mean nothing, so that is
      // first.
      for (auto [isOn, check] : {std::pair{bool(pointers), &checkPointers},
                                 {bounds, &checkBounds},
                                 {loops, &checkLoop},
                                 {temporaries, &noteCopy}})
        if (isOn)
          for (Operation *op : operations)
            check(op, analysis);
    }
  }
};
} // namespace
