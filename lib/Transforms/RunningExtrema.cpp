//===- RunningExtrema.cpp - MAX and MIN that a loop accumulates -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering compares and selects, which makes `e = max(e, x)` depend on where
// the NaNs are. The standard leaves that result open. IEEE's maximumNumber
// gives the same one in any order, so LLVM may vectorize it.
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_RUNNINGEXTREMA
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using Real = arith::CmpFPredicate;

/// MERGE looks different until its mask's conversions are folded.
static std::optional<Real> matchExtremum(Value value) {
  auto select = value.getDefiningOp<arith::SelectOp>();
  auto test =
      select ? select.getCondition().getDefiningOp<arith::CmpFOp>() : nullptr;
  if (!test || test.getLhs() != select.getTrueValue() ||
      test.getRhs() != select.getFalseValue() ||
      (test.getPredicate() != Real::OGT && test.getPredicate() != Real::OLT))
    return std::nullopt;
  return test.getPredicate();
}

/// Rewrites the MAX or MIN operations between `variable` and `value`. Returns
/// whether there is such a path.
static bool rewrite(Value value, Value variable, Real predicate) {
  if (auto load = value.getDefiningOp<fir::LoadOp>())
    return load.getMemref() == variable;
  if (matchExtremum(value) != predicate)
    return false;
  Operation *select = value.getDefiningOp();
  if (!rewrite(select->getOperand(1), variable, predicate) &&
      !rewrite(select->getOperand(2), variable, predicate))
    return false;

  CodeBuilder builder(select);
  Type type = value.getType();
  std::string name =
      predicate == Real::OGT ? "llvm.maximumnum.f" : "llvm.minimumnum.f";
  name += std::to_string(type.getIntOrFloatBitWidth());
  auto call =
      builder.make<fir::CallOp>(builder.getRoutine(name, {type, type}, type),
                                select->getOperands().drop_front());
  // Ordering the two zeros would double the cost on x86.
  call.setFastmath(call.getFastmath() | arith::FastMathFlags::nsz);
  select->replaceAllUsesWith(call);
  select->erase();
  return true;
}

namespace {
struct RunningExtrema : spruce::impl::RunningExtremaBase<RunningExtrema> {
  void runOnOperation() override {
    for (auto assign : collect<hlfir::AssignOp>(getOperation())) {
      Value value = assign.getRhs();
      std::optional<Real> predicate = matchExtremum(value);
      if (predicate && (value.getType().isF32() || value.getType().isF64()) &&
          assign->getParentOfType<LoopLikeOpInterface>())
        rewrite(value, assign.getLhs(), *predicate);
    }
  }
};
} // namespace
