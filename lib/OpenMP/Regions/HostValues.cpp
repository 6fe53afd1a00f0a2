//===- HostValues.cpp - A region's values, computed on the host -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostValues.h"
#include "Symbols.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

HostValues::HostValues(CodeBuilder &builder, Effects &effects,
                       omp::TargetOp target)
    : builder(builder), effects(effects), target(target) {
  SmallVector<std::pair<Value, BlockArgument>> pairs;
  getClauses(target).getBlockArgsPairs(pairs);
  for (auto [operand, parameter] : pairs)
    operands[parameter] = operand;
}

/// The region's argument that `inside` is, or declares.
static Value getUndeclared(Value inside) {
  auto declare = inside.getDefiningOp<hlfir::DeclareOp>();
  return declare ? declare.getMemref() : inside;
}

static bool onlyPrivatizes(Operation *op, Value variable) {
  auto clauses = dyn_cast_if_present<omp::BlockArgOpenMPOpInterface>(op);
  return clauses && llvm::is_contained(clauses.getPrivateVars(), variable);
}

/// The host's variable for one that the region maps or makes FIRSTPRIVATE.
Value HostValues::getVariable(Value inside) const {
  Value operand = operands.lookup(getUndeclared(inside));
  omp::TargetOp region = target;
  if (!operand || llvm::is_contained(region.getHasDeviceAddrVars(), operand))
    return {};
  auto map = getMap(operand);
  Value variable = map ? getMappedVariable(map) : operand;
  return mayBeAbsent(variable) ? Value() : variable;
}

/// The host's variable, if the region takes its value or its descriptor from
/// the host and does not change it.
Value HostValues::getUnchanged(Value inside) {
  auto declare = inside.getDefiningOp<hlfir::DeclareOp>();
  Value variable = getVariable(inside);
  if (!variable || (declare && declare.getShape()))
    return {};
  if (isa<fir::BaseBoxType>(variable.getType()))
    return variable;
  auto map = getMap(operands[getUndeclared(inside)]);
  bool isDescriptor = fir::isBoxAddress(variable.getType());
  if (map) {
    if (!isDescriptor && !travelsByValue(map))
      return {};
    for (const Access &use :
         effects.select(effects.getRegionAccesses(target), variable))
      if (use.isWrite && !onlyPrivatizes(use.op, use.address) &&
          (!isDescriptor || !use.address ||
           fir::isBoxAddress(use.address.getType())))
        return {};
  } else if (!isSmall(variable) || !declare ||
             !llvm::all_of(declare->getUses(), [](OpOperand &use) {
               // `Effects` does not list the writes to a private copy.
               return isa<fir::LoadOp>(use.getOwner()) ||
                      onlyPrivatizes(use.getOwner(), use.get());
             })) {
    return {};
  }

  fir::GlobalOp global = getGlobal(builder, variable);
  if (global && isDeclaredForDevice(global))
    return {};
  if (global && isVariable(global) && !global.isInitialized() &&
      !isDescriptor) {
    Value isDeclared = testDeclared(builder, global);
    doubt = doubt ? builder.either(doubt, isDeclared) : isDeclared;
  }
  return variable;
}

Value HostValues::getHostCopy(Value inside) const {
  Value variable = getVariable(inside);
  if (!variable)
    return {};
  // Device code may have allocated what the host has not.
  if (fir::GlobalOp global = getGlobal(builder, variable);
      global && isDeclaredForDevice(global) &&
      fir::isBoxAddress(variable.getType()))
    return {};
  if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
      declare && isa<OpResult>(inside))
    variable = declare->getResult(cast<OpResult>(inside).getResultNumber());
  return variable.getType() == inside.getType() ? variable : Value();
}

Value HostValues::compute(Value value, IRMapping &known) {
  if (Value outside = known.lookupOrNull(value))
    return outside;
  bool isExact = &known == &exact;
  Operation *op = value.getDefiningOp();
  if (!op && fir::isa_trivial(value.getType()))
    return operands.lookup(value);
  if (!op || isa<hlfir::DeclareOp>(op))
    return isExact ? getUnchanged(value) : getHostCopy(value);

  bool findsData =
      isa<hlfir::DesignateOp, fir::BoxAddrOp, fir::ShapeOp, fir::ShapeShiftOp>(
          op);
  if (!isa<fir::LoadOp, fir::BoxDimsOp, fir::ConvertOp>(op) &&
      !(isa<arith::ArithDialect>(op->getDialect()) && isPure(op)) &&
      !(findsData && !isExact))
    return {};
  IRMapping arguments;
  for (Value operand : op->getOperands()) {
    // A task that the region waits for may have yet to allocate the data.
    if (findsData && operand.getDefiningOp<fir::LoadOp>() &&
        isa<fir::BaseBoxType>(operand.getType()) &&
        !target.getDependVars().empty())
      return {};
    // A subscript that is out of date may be out of bounds.
    bool isSubscript = findsData && fir::isa_trivial(operand.getType());
    Value outside = compute(operand, isSubscript ? exact : known);
    if (!outside)
      return {};
    arguments.map(operand, outside);
  }
  known.map(op->getResults(), builder.clone(*op, arguments)->getResults());
  return known.lookup(value);
}
