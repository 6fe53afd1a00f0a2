//===- InsertChecks.cpp - Add the checks that -fcheck asks for ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_INSERTCHECKS
#include "Checks.h"
#include "spruce/Checks/Passes.h"

using namespace mlir;
using namespace spruce;

static void checkBounds(Operation *op, MemoryAnalysis &analysis) {
  // Only lowering divides indices, to find the extent of a section.
  if (auto quotient = dyn_cast<arith::DivSIOp>(op);
      quotient && quotient.getType().isIndex())
    Checker(op, analysis).requireNonzero(quotient.getRhs(), "a stride is zero");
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
  using Base::Base;

  void runOnOperation() override {
    for (auto procedure : getOperation().getOps<func::FuncOp>()) {
      SmallVector<Operation *> operations;
      procedure.walk<WalkOrder::PreOrder>([&](Operation *op) {
        operations.push_back(op);
        return takesNoChecks(op) ? WalkResult::skip() : WalkResult::advance();
      });
      MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
      // Pointers come first: a variable without storage has no bounds.
      for (auto [isOn, check] : {std::pair{bool(pointers), &checkPointers},
                                 {bounds, &checkBounds},
                                 {temporaries, &noteCopy}})
        if (isOn)
          for (Operation *op : operations)
            check(op, analysis);
    }
  }
};
} // namespace
