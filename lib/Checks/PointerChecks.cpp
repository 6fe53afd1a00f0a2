//===- PointerChecks.cpp - Check that variables have storage --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering loads a descriptor for many harmless reasons, so the checks stand at
// the operations that go on to use the data.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

/// The load of an allocatable's or pointer's descriptor, if `data` is all of
/// what that describes.
static fir::LoadOp findDescriptor(Value data) {
  Operation *op = data.getDefiningOp();
  while (isa_and_nonnull<fir::BoxAddrOp, fir::ConvertOp, fir::ReboxOp,
                         fir::EmboxOp, fir::EmboxCharOp, hlfir::CopyInOp>(op) &&
         !fir::isa_trivial(op->getResult(0).getType()))
    op = op->getOperand(0).getDefiningOp();
  auto load = dyn_cast_or_null<fir::LoadOp>(op);
  auto box = load ? dyn_cast<fir::BaseBoxType>(load.getType()) : nullptr;
  return box && box.isPointerOrAllocatable() &&
                 !getVariableName(load.getMemref()).empty()
             ? load
             : nullptr;
}

static Value hasNoStorage(Checker &builder, Value descriptor) {
  return builder.isNull(builder.make<fir::BoxAddrOp>(descriptor));
}

static void requireStorage(Checker &builder, fir::LoadOp descriptor) {
  std::string name = getVariableName(descriptor.getMemref());
  builder.forbid(hasNoStorage(builder, descriptor),
                 fir::isPointerType(descriptor.getType())
                     ? "pointer '" + name + "' is not associated"
                     : "'" + name + "' is not allocated");
}

/// The operands whose data `op` uses.
static Values getDataOperands(Operation *op, const ModuleFacts &facts) {
  if (auto call = dyn_cast<fir::CallOp>(op)) {
    flang::RuntimeCall routine(op);
    if (routine.is(flang::Role::Output) || routine.is(flang::Role::Input))
      return {routine["item"]};
    func::FuncOp callee = facts.getCallee(call);
    if (!callee || facts.callsRuntime(call))
      return {};
    // To an optional dummy, an argument without storage is absent. One of
    // assumed rank may be asked for no more than its rank.
    Values required;
    for (auto [number, argument] : llvm::enumerate(call.getArgs()))
      if (auto box = dyn_cast<fir::BaseBoxType>(argument.getType());
          !callee.getArgAttr(number, fir::getOptionalAttrName()) &&
          !(box && box.isAssumedRank()))
        required.push_back(argument);
    return required;
  }
  if (auto dispatch = dyn_cast<fir::DispatchOp>(op))
    return dispatch.getPassArgPos() ? Values{dispatch.getObject()} : Values{};
  if (auto reference = dyn_cast<IntrinsicOp>(op))
    return llvm::map_to_vector<4>(
        getIntrinsic(reference).reads,
        [&](StringRef keyword) { return reference.get(keyword); });
  if (isa<hlfir::AssignOp, hlfir::ConcatOp, hlfir::CmpCharOp>(op))
    return op->getOperands();
  if (isa<fir::LoadOp, hlfir::DesignateOp, hlfir::AsExprOp>(op))
    return {op->getOperand(0)};
  return {};
}

void spruce::checkPointers(Operation *op, MemoryAnalysis &analysis) {
  // A scalar gives an array no shape to be allocated with.
  if (auto assign = dyn_cast<hlfir::AssignOp>(op);
      assign && assign.isAllocatableAssignment() &&
      Entity(assign.getLhs()).isArray() && Entity(assign.getRhs()).isScalar()) {
    Checker builder(op, analysis);
    requireStorage(builder, builder.make<fir::LoadOp>(assign.getLhs()));
  }

  for (Value data : getDataOperands(op, analysis.getFacts())) {
    fir::LoadOp descriptor = findDescriptor(data);
    if (!descriptor)
      continue;
    Checker builder(op, analysis);
    auto designate = dyn_cast<hlfir::DesignateOp>(op);
    builder.outsideLoop(
        designate ? ValueRange(designate.getIndices()) : ValueRange(),
        descriptor.getResult(), [&] { requireStorage(builder, descriptor); });
  }
}
