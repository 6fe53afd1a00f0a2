//===- RepairAssignments.cpp - Avoid faults in Flang's assignment ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPAIRASSIGNMENTS
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

/// Flang would pass the runtime a descriptor without the component's bounds.
static void keepLowerBounds(hlfir::AssignOp assign) {
  auto component = assign.getRhs().getDefiningOp<hlfir::DesignateOp>();
  if (!component || !component.getShape() ||
      !isa<fir::BaseBoxType>(component.getType()))
    return;
  auto shape = component.getShape().getDefiningOp<fir::ShapeShiftOp>();
  if (!shape)
    return;
  CodeBuilder builder(assign);
  Value shift = builder.genShift(builder.loc, shape.getOrigins());
  assign.getRhsMutable().assign(builder.make<fir::ReboxOp>(
      component.getType(), component, shift, /*slice=*/Value()));
}

/// Flang would give the runtime the caller's descriptor of an OPTIONAL array,
/// whose lower bounds are not the dummy's. Where `use` runs, it is present.
static void useBoundsOfDummy(OpOperand &use) {
  auto declare = stripConversions(use.get()).getDefiningOp<hlfir::DeclareOp>();
  if (!declare)
    return;
  Entity dummy(declare.getBase());
  if (!cast<fir::FortranVariableOpInterface>(*declare).isOptional() ||
      !dummy.isArray() || dummy.isAssumedRank() ||
      !isa<fir::BaseBoxType>(declare.getMemref().getType()))
    return;
  CodeBuilder builder(use.getOwner());
  Value shifted = builder.make<fir::ReboxOp>(dummy.getType(), dummy,
                                             declare.getShape(), Value());
  use.set(builder.convert(use.get().getType(), shifted));
}

/// Flang would assume that two records cannot overlap, which EQUIVALENCE makes
/// false, or call the runtime if they hold other records.
static void copyRecord(hlfir::AssignOp assign, const ModuleFacts &facts) {
  Entity lhs(assign.getLhs()), rhs(assign.getRhs());
  if (lhs.isArray() || lhs.isMutableBox() || rhs.isMutableBox() ||
      !rhs.isVariable() || !isa<fir::RecordType>(lhs.getFortranElementType()) ||
      !facts.isPlainAssignment(lhs.getType(), rhs.getType()))
    return;
  CodeBuilder(assign).assign(rhs, lhs);
  assign.erase();
}

/// Parentheses around a string or record that is a value already mean nothing,
/// and Flang's lowering of WHERE gives them the wrong type.
static void dropParentheses(hlfir::NoReassocOp parentheses) {
  auto type = dyn_cast<hlfir::ExprType>(parentheses.getType());
  if (!type || type.isArray())
    return;
  parentheses.replaceAllUsesWith(parentheses.getVal());
  parentheses.erase();
}

/// Flang would load the DIM of a shift even if it is absent.
static void allowAbsentDim(Value dim) {
  auto load = dim ? dim.getDefiningOp<fir::LoadOp>() : nullptr;
  if (!load)
    return;
  // A null pointer and an unallocated variable are absent too.
  Value address = load.getMemref();
  auto variable = address.getDefiningOp<fir::FortranVariableOpInterface>();
  if (!address.getDefiningOp<fir::BoxAddrOp>() &&
      !(variable && variable.isOptional()))
    return;
  CodeBuilder builder(load);
  load.replaceAllUsesWith(builder.chooseOne(
      builder.isNotNull(address), load.getType(),
      [&] { return builder.load(address); },
      [&] { return builder.integer(load.getType(), 1); }));
  load.erase();
}

namespace {
struct RepairAssignments
    : spruce::impl::RepairAssignmentsBase<RepairAssignments> {
  void runOnOperation() override {
    llvm::for_each(collect<hlfir::NoReassocOp>(getOperation()),
                   dropParentheses);
    for (auto shift : collect<hlfir::CShiftOp>(getOperation()))
      allowAbsentDim(shift.getDim());
    for (auto shift : collect<hlfir::EOShiftOp>(getOperation()))
      allowAbsentDim(shift.getDim());
    for (auto assign : collect<hlfir::AssignOp>(getOperation())) {
      if (assign.isAllocatableAssignment()) {
        keepLowerBounds(assign);
        useBoundsOfDummy(assign.getRhsMutable());
      } else {
        copyRecord(assign, getAnalysis<ModuleFacts>());
      }
    }
    for (auto call : collect<fir::CallOp>(getOperation()))
      if (flang::RuntimeCall routine(call); routine.is(flang::Role::ApplyMold))
        useBoundsOfDummy(*routine.find("source"));
  }
};
} // namespace
