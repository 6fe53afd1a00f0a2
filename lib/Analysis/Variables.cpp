//===- Variables.cpp - What can be told from a variable's definition ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/Names.h"

using namespace mlir;
using namespace spruce;

/// Whether `variable` is the declared-type part of polymorphic elements, or a
/// section of that. Those of an extended type then leave gaps.
static bool isPartOfPolymorphic(Value variable) {
  while (!fir::isPolymorphicType(variable.getType())) {
    Operation *view = variable.getDefiningOp();
    if (!isa_and_nonnull<fir::ConvertOp, fir::ReboxOp, hlfir::DeclareOp,
                         hlfir::DesignateOp, hlfir::ParentComponentOp>(view))
      return false;
    variable = view->getOperand(0);
    if (!isa<fir::BaseBoxType>(variable.getType()) ||
        fir::getBoxRank(variable.getType()) == 0)
      return false;
  }
  return true;
}

bool spruce::isContiguous(Value variable) {
  if (isPartOfPolymorphic(variable))
    return false;
  return !isa<fir::BaseBoxType>(variable.getType()) ||
         fir::isAllocatableType(variable.getType()) ||
         hlfir::isSimplyContiguous(variable);
}

bool spruce::isRow(Value variable) {
  auto section = variable.getDefiningOp<hlfir::DesignateOp>();
  if (!section || !llvm::is_contained(section.getIsTriplet(), true))
    return false;
  return !section.getIsTriplet().front() ||
         fir::getIntIfConstant(section.getIndices()[2]).value_or(1) != 1;
}

bool spruce::isAssumedSize(Value variable) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  return declare &&
         llvm::any_of(getShapeExtents(declare.getShape()), [](Value extent) {
           return extent.getDefiningOp<fir::AssumedSizeExtentOp>() ||
                  fir::getIntIfConstant(extent) == -1;
         });
}

bool spruce::isPromotable(Value address) {
  return llvm::all_of(address.getUsers(), [&](Operation *user) {
    if (isa<hlfir::DeclareOp>(user))
      return llvm::all_of(user->getResults(), isPromotable);
    return isa<fir::LoadOp>(user) ||
           (isa<fir::StoreOp, hlfir::AssignOp>(user) &&
            user->getOperand(0) != address);
  });
}

Value spruce::getAssignedScalar(Operation *op) {
  return isa<fir::StoreOp, hlfir::AssignOp>(op) &&
                 fir::isa_trivial(op->getOperand(0).getType())
             ? op->getOperand(1)
             : nullptr;
}

StringAttr spruce::getGlobalName(Value address) {
  while (isa_and_nonnull<hlfir::DeclareOp, fir::ConvertOp, fir::CoordinateOp,
                         omp::ThreadprivateOp>(address.getDefiningOp()))
    address = address.getDefiningOp()->getOperand(0);
  auto named = address.getDefiningOp<fir::AddrOfOp>();
  return named ? named.getSymbol().getRootReference() : nullptr;
}

std::string spruce::getVariableName(Value entity) {
  Operation *op = entity.getDefiningOp();
  if (auto declare = dyn_cast_or_null<hlfir::DeclareOp>(op)) {
    StringRef name = declare.getUniqName();
    if (flang::isGenerated(name))
      return "(a constant)";
    return flang::isMangled(name) ? flang::getSourceName(name) : "";
  }
  if (!isa_and_nonnull<hlfir::DesignateOp, hlfir::ParentComponentOp,
                       fir::LoadOp, fir::BoxAddrOp, fir::ConvertOp,
                       fir::EmboxCharOp>(op))
    return "";
  std::string name = getVariableName(op->getOperand(0));
  if (auto designate = dyn_cast<hlfir::DesignateOp>(op);
      designate && designate.getComponent() && !name.empty())
    name += "%" + designate.getComponent()->str();
  return name;
}
