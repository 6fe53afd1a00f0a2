//===- SkipMasked.cpp - Compute nothing that a mask discards --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The standard lets MERGE and a reduction with MASK evaluate their operands
// whole. gfortran does not, and programs guard their divisions with both.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SKIPMASKED
#include "spruce/Checks/Passes.h"
#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Support/Elementals.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

/// Whether `op` only computes a scalar, and can do so just before `choice`.
static bool canDelay(Operation *op, Operation *choice,
                     MemoryAnalysis &analysis) {
  if (op->getBlock() != choice->getBlock() || op->getNumResults() != 1 ||
      !fir::isa_trivial(op->getResult(0).getType()))
    return false;
  if (auto call = dyn_cast<fir::CallOp>(op))
    return analysis.getFacts().isPureCall(call) && analysis.canSink(op, choice);
  if (isa<hlfir::ApplyOp, IntrinsicOp>(op))
    return analysis.canSink(op, choice);
  return isa<hlfir::NoReassocOp>(op) || isMemoryEffectFree(op);
}

/// The operations that serve only one operand of `choice`, last first.
static SetVector<Operation *> findArm(OpOperand &operand,
                                      const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  SetVector<Operation *> arm;
  SmallVector<Value> pending = {operand.get()};
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val().getDefiningOp();
    auto servesArm = [&](OpOperand &use) {
      Operation *user = op->getBlock()->findAncestorOpInBlock(*use.getOwner());
      return &use == &operand || arm.contains(user);
    };
    if (!op || arm.contains(op) || !llvm::all_of(op->getUses(), servesArm) ||
        !canDelay(op, operand.getOwner(), analysis))
      continue;
    arm.insert(op);
    op->walk([&](Operation *inner) {
      llvm::append_range(pending, inner->getOperands());
    });
  }
  return arm;
}

static bool mayRaise(Operation *root) {
  auto raises = [](Operation *op) {
    return isa<hlfir::ApplyOp, fir::CallOp, IntrinsicOp>(op) ||
           llvm::any_of(op->getOperandTypes(),
                        llvm::IsaPred<FloatType, ComplexType>);
  };
  return raises(root) || holds(root, raises);
}

/// Computes each element that `branch` takes from an expression of its own only
/// when it is taken.
static void inlineOperands(Operation *branch, const ModuleFacts &facts) {
  for (bool isChanged = true; std::exchange(isChanged, false);)
    for (auto apply : collect<hlfir::ApplyOp>(branch)) {
      auto elemental = apply.getExpr().getDefiningOp<hlfir::ElementalOp>();
      Operation *holder =
          elemental ? elemental->getBlock()->findAncestorOpInBlock(*apply)
                    : nullptr;
      if (!isa_and_nonnull<hlfir::ElementalOp, SweepOp>(holder) ||
          elemental.isOrdered() || !fir::isa_trivial(apply.getType()) ||
          llvm::count_if(elemental->getUsers(), std::not_fn(ignoresElements)) !=
              1 ||
          !MemoryAnalysis(facts).canSinkInto(elemental, holder))
        continue;
      inlineElemental(elemental);
      isChanged = true;
    }
}

static void makeBranch(arith::SelectOp choice, const ModuleFacts &facts) {
  if (!fir::isa_trivial(choice.getType()))
    return;
  auto ifTrue = findArm(choice.getTrueValueMutable(), facts),
       ifFalse = findArm(choice.getFalseValueMutable(), facts);
  if (llvm::none_of(ifTrue, mayRaise) && llvm::none_of(ifFalse, mayRaise))
    return;
  CodeBuilder builder(choice);
  auto branch = builder.make<fir::IfOp>(choice.getType(), choice.getCondition(),
                                        /*withElseRegion=*/true);
  auto fill = [&](Region &region, ArrayRef<Operation *> arm, Value result) {
    builder.setInsertionPointToStart(&region.front());
    Operation *end = builder.make<fir::ResultOp>(result);
    for (Operation *op : llvm::reverse(arm))
      op->moveBefore(end);
  };
  fill(branch.getThenRegion(), ifTrue.getArrayRef(), choice.getTrueValue());
  fill(branch.getElseRegion(), ifFalse.getArrayRef(), choice.getFalseValue());
  choice->replaceAllUsesWith(branch);
  choice.erase();
  inlineOperands(branch, facts);
}

/// Gives the reduction zeros in place of the elements that it will not look at.
static void maskOperand(IntrinsicOp reduction, const ModuleFacts &facts) {
  Value array = reduction.get("array"), mask = reduction.get("mask");
  Type type = hlfir::getFortranElementType(array.getType());
  if (!mask || Entity(mask).mayBeOptional() ||
      !array.getDefiningOp<hlfir::ElementalOp>() || !fir::isa_trivial(type))
    return;
  CodeBuilder builder(reduction);
  Value masked = builder.makeElemental(
      array.getType(), builder.extentsOf(array), nullptr, [&](ValueRange at) {
        return builder.chooseOne(
            builder.toBoolean(builder.valueOf(mask, at)), type,
            [&] { return builder.valueOf(array, at); },
            [&] { return builder.zero(type); });
      });
  reduction.find("array")->set(masked);
  builder.setInsertionPointAfter(reduction);
  builder.make<hlfir::DestroyOp>(masked);
  for (auto branch : collect<fir::IfOp>(masked.getDefiningOp()))
    inlineOperands(branch, facts);
}

namespace {
struct SkipMasked : spruce::impl::SkipMaskedBase<SkipMasked> {
  using Base::Base;

  void runOnOperation() override {
    auto choices = collect<arith::SelectOp>(getOperation());
    llvm::erase_if(choices, std::not_fn(isInStrictProcedure));
    auto masked = collect<IntrinsicOp>(getOperation());
    llvm::erase_if(masked, [&](IntrinsicOp op) {
      return !reductions || !getIntrinsic(op).combine ||
             !isInStrictProcedure(op);
    });
    if (choices.empty() && masked.empty())
      return markAllAnalysesPreserved();
    const auto &facts = getAnalysis<ModuleFacts>();
    for (arith::SelectOp choice : choices)
      makeBranch(choice, facts);
    for (IntrinsicOp reduction : masked)
      maskOperand(reduction, facts);
  }
};
} // namespace
