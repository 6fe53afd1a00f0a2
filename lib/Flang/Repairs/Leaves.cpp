//===- Leaves.cpp - WHERE and FORALL as sweeps ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Flang/Repairs/Leaves.h"

using namespace mlir;
using namespace spruce;

Entity spruce::getLeafResult(Region &leaf) {
  return Entity(cast<hlfir::YieldOp>(leaf.front().back()).getEntity());
}

Value spruce::getAssignedVariable(hlfir::RegionAssignOp assign) {
  Region &lhs = assign.getLhsRegion();
  if (auto scattered = dyn_cast<hlfir::ElementalAddrOp>(lhs.front().back()))
    return scattered.getElementEntity();
  return getLeafResult(lhs);
}

bool spruce::isPlain(hlfir::RegionAssignOp assign, const ModuleFacts &facts) {
  if (!assign.getUserDefinedAssignment().empty() ||
      assign.isPointerAssignment())
    return false;
  auto scattered =
      dyn_cast<hlfir::ElementalAddrOp>(assign.getLhsRegion().front().back());
  if (scattered && (scattered.isOrdered() || scattered.getElementCleanup()))
    return false;
  Entity lhs(getAssignedVariable(assign));
  Entity rhs = getLeafResult(assign.getRhsRegion());
  return !lhs.isMutableBox() && !rhs.isMutableBox() &&
         facts.isPlainAssignment(lhs.getType(), rhs.getType());
}
