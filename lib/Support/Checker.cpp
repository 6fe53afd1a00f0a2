//===- Checker.cpp - What the kinds of check share ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Checker.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spruce;

void Checker::requireWithin(Value value, Value lower, Value upper,
                            const Twine &message, Value isActive) {
  value = toIndex(value);
  lower = toIndex(lower);
  upper = toIndex(upper);
  auto isSurelyAtMost = [&](Value a, Value b) {
    std::optional<int64_t> first = fir::getIntIfConstant(a),
                           second = fir::getIntIfConstant(b);
    if (first || second)
      return first && second && *first <= *second;
    return analysis.getForm(a) == analysis.getForm(b);
  };
  if ((isActive && matchPattern(isActive, m_Zero())) ||
      (isSurelyAtMost(lower, value) && isSurelyAtMost(value, upper)))
    return;
  make<CheckOp>(value, lower, upper, isActive ? isActive : boolean(true),
                getStringAttr(message), LocationAttr(loc), UnitAttr());
}

void Checker::forbid(Value condition, const Twine &message, bool isNote) {
  if (!matchPattern(condition, m_Zero()))
    make<CheckOp>(index(0), index(1), index(1), condition,
                  getStringAttr(message), LocationAttr(loc),
                  isNote ? getUnitAttr() : nullptr);
}

/// Lowering adds the lower bound, less one, to the one-based index. The user's
/// own index variables come from memory or through conversions.
static BlockArgument getSweptIndex(Value index) {
  if (auto sum = index.getDefiningOp<arith::AddIOp>();
      sum && sum.getRhs().getDefiningOp<arith::SubIOp>())
    index = sum.getLhs();
  auto argument = dyn_cast<BlockArgument>(index);
  return argument && index.getType().isIndex() ? argument : nullptr;
}

Value spruce::getSweptExtent(Value index) {
  BlockArgument argument = getSweptIndex(index);
  if (!argument)
    return nullptr;
  Operation *owner = argument.getOwner()->getParentOp();
  unsigned dimension = argument.getArgNumber();
  if (auto sweep = dyn_cast<SweepOp>(owner))
    return sweep.getExtents()[dimension];
  if (auto loop = dyn_cast<fir::DoLoopOp>(owner))
    return dimension == 0 && fir::getIntIfConstant(loop.getLowerBound()) == 1
               ? loop.getUpperBound()
               : Value();
  auto elemental = dyn_cast<hlfir::ElementalOp>(owner);
  if (!elemental)
    return nullptr;
  CodeBuilder builder(elemental);
  return hlfir::getIndexExtents(builder.loc, builder,
                                elemental.getShape())[dimension];
}

void Checker::outsideLoop(ValueRange indices, ValueRange used,
                          function_ref<void()> check) {
  Operation *outermost = op;
  for (Value index : indices)
    if (getSweptExtent(index)) {
      Operation *owner = getSweptIndex(index).getOwner()->getParentOp();
      if (owner->isAncestor(outermost))
        outermost = owner;
    }

  // An optional operand is used only under a test of its presence.
  Values needed = used, guards;
  for (Operation *inner = op; inner != outermost; inner = inner->getParentOp())
    if (auto branch = dyn_cast<fir::IfOp>(inner->getParentOp())) {
      if (inner->getParentRegion() != &branch.getThenRegion())
        return check();
      guards.push_back(branch.getCondition());
    }
  needed.append(guards);
  if (llvm::any_of(needed,
                   [&](Value value) { return isDefinedIn(value, outermost); }))
    return check();

  InsertionGuard restore(*this);
  setInsertionPoint(outermost);
  Value isUsed = boolean(true);
  for (Value guard : guards)
    isUsed = both(guard, isUsed);
  when(isUsed, check);
}
