//===- RepairOrderedAssignments.cpp - For Flang's WHERE and FORALL --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPAIRORDEREDASSIGNMENTS
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Flang/Repairs/Leaves.h"

using namespace mlir;
using namespace spruce;

/// Whether the right side may read any part of a variable that the construct
/// assigns to.
static bool mayReadLeftSides(hlfir::RegionAssignOp assign,
                             MemoryAnalysis &analysis) {
  Operation *root = assign;
  while (isa<hlfir::OrderedAssignmentTreeOpInterface>(root->getParentOp()))
    root = root->getParentOp();
  SmallVector<Access, 0> stores;
  for (auto each : collect<hlfir::RegionAssignOp>(root)) {
    Access &store =
        stores.emplace_back(analysis.getAccess(getAssignedVariable(each)));
    store.path.clear();
    store.isWrite = true;
  }
  SmallVector<Access, 0> reads = analysis.getAccesses(assign.getRhsRegion());
  if (Entity value = getLeafResult(assign.getRhsRegion()); value.isVariable())
    reads.push_back(analysis.getAccess(value));
  return mayConflict(reads, stores);
}

/// Flang sees no read where an expression only names a string or a record. It
/// does take a load from an unknown address to conflict with every store. That
/// load has no use, and so is deleted later.
static void saveRightSide(hlfir::RegionAssignOp assign) {
  CodeBuilder builder(&assign.getRhsRegion().front().front());
  builder.load(
      builder.make<fir::UndefOp>(builder.getRefType(builder.getI8Type())));
}

/// The descriptor's address, if the left side is a whole allocatable that
/// FORALL may reallocate. Lowering has given only its data.
static Value findReallocated(hlfir::RegionAssignOp assign) {
  auto forall = assign->getParentOfType<hlfir::ForallOp>();
  if (!forall || !forall->hasAttr(marks::reallocates) ||
      assign->getParentOfType<hlfir::WhereOp>() ||
      !assign.getUserDefinedAssignment().empty())
    return nullptr;
  Operation *op = getAssignedVariable(assign).getDefiningOp();
  while (isa_and_nonnull<fir::EmboxCharOp, fir::BoxAddrOp, fir::ConvertOp>(op))
    op = op->getOperand(0).getDefiningOp();
  auto load = dyn_cast_or_null<fir::LoadOp>(op);
  return load && fir::isAllocatableType(load.getType()) ? load.getMemref()
                                                        : nullptr;
}

/// Flang reallocates nothing in a FORALL, so the statement becomes a defined
/// assignment that does. Its left side is the record that holds `descriptor`,
/// which stays where it is.
static void reallocate(hlfir::RegionAssignOp assign, Value descriptor) {
  auto left = cast<hlfir::YieldOp>(assign.getLhsRegion().front().back());
  auto component = descriptor.getDefiningOp<hlfir::DesignateOp>();
  Entity value = getLeafResult(assign.getRhsRegion());
  CodeBuilder builder(left);
  if (component)
    left.getEntityMutable().assign(component.getMemref());
  // Flang gives an array that it has saved back as a descriptor.
  if (value.isVariable() && value.isArray() && !value.isBoxAddressOrValue()) {
    auto right = cast<hlfir::YieldOp>(assign.getRhsRegion().front().back());
    builder.setInsertionPoint(right);
    value = hlfir::genVariableBox(builder.loc, builder, value);
    right.getEntityMutable().assign(value);
  }

  Block *body =
      builder.createBlock(&assign.getUserDefinedAssignment(), {},
                          {value.getType(), left.getEntity().getType()},
                          {assign.getLoc(), assign.getLoc()});
  if (component) {
    auto selected = cast<hlfir::DesignateOp>(builder.clone(*component));
    selected.getMemrefMutable().assign(body->getArgument(1));
    // A constant length may have been made in the region of the left side.
    OpBuilder before(selected);
    for (OpOperand &length : selected.getTypeparamsMutable())
      length.set(before.clone(*length.get().getDefiningOp())->getResult(0));
    descriptor = selected;
  }
  Type type = Entity(descriptor).getFortranElementType();
  builder.make<hlfir::AssignOp>(
      body->getArgument(0), descriptor, /*realloc=*/true,
      /*keepLhsLengthIfRealloc=*/fir::isa_char(type) &&
          !fir::characterWithDynamicLen(type));
  builder.make<fir::FirEndOp>();
}

namespace {
struct RepairOrderedAssignments
    : spruce::impl::RepairOrderedAssignmentsBase<RepairOrderedAssignments> {
  void runOnOperation() override {
    auto assignments = collect<hlfir::RegionAssignOp>(getOperation());
    if (assignments.empty())
      return;
    MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
    SmallVector<std::pair<hlfir::RegionAssignOp, Value>> reallocations;
    for (hlfir::RegionAssignOp assign : assignments) {
      if (assign.isPointerAssignment())
        continue;
      Value descriptor = findReallocated(assign);
      if (descriptor)
        reallocations.push_back({assign, descriptor});
      Type type = getLeafResult(assign.getRhsRegion()).getFortranElementType();
      if ((descriptor || !fir::isa_trivial(type)) &&
          mayReadLeftSides(assign, analysis))
        saveRightSide(assign);
    }
    for (auto [assign, descriptor] : reallocations)
      reallocate(assign, descriptor);
  }
};
} // namespace
