//===- ScalarizeAssignments.cpp - From hlfir.assign to sweeps -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SCALARIZEASSIGNMENTS
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Arrays/Passes.h"
#include "spruce/Support/Elementals.h"
#include "spruce/Support/Reallocation.h"

using namespace mlir;
using namespace spruce;

namespace {
class Scalarizer {
public:
  Scalarizer(hlfir::AssignOp assign, const ModuleFacts &facts)
      : assign(assign), analysis(facts), builder(assign) {}

  void run();

private:
  StringRef findObstacleToDirectResult(hlfir::EvaluateInMemoryOp result);
  bool hasShapeAlready(Entity value);
  bool mayRead(Entity value, Value variable);
  void evaluateInto(hlfir::EvaluateInMemoryOp result, Entity variable);
  void copyInto(Entity value, Entity variable);

  hlfir::AssignOp assign;
  MemoryAnalysis analysis;
  CodeBuilder builder;
};
} // namespace

StringRef
Scalarizer::findObstacleToDirectResult(hlfir::EvaluateInMemoryOp result) {
  Entity lhs(assign.getLhs());
  Type type = hlfir::getFortranElementType(result.getType());
  if (type != lhs.getFortranElementType() || fir::hasDynamicSize(type))
    return "the result's type or length differs from the left side's";
  if (result->getBlock() != assign->getBlock() ||
      !llvm::all_of(result->getUsers(), [&](Operation *user) {
        return user == assign || isa<hlfir::DestroyOp>(user);
      }))
    return "the result is used in more than one way";

  Access store = analysis.getAccess(lhs);
  store.isWrite = true;
  SmallVector<Access, 2> stores = {store};
  // A pointer's own access does not cover its target, so assume the worst.
  if (fir::isPointerType(lhs.getType()) || store.root.isVolatile)
    stores.front().root = {};
  if (mayConflict(analysis.getAccesses(result), stores))
    return "the function may use the variable that its result is assigned to";
  if (!analysis.canSink(result, assign))
    return "the function's operands may change before the assignment";
  return {};
}

/// In `a = a + 1` the left side is allocated, and has the right shape.
bool Scalarizer::hasShapeAlready(Entity value) {
  Entity lhs(assign.getLhs());
  if (lhs.isCharacter() && !assign.getKeepLhsLengthIfRealloc())
    return false;
  if (value.isScalar())
    return lhs.isArray();
  auto elemental = value.getDefiningOp<hlfir::ElementalOp>();
  if (!elemental || !analysis.canSink(elemental, assign))
    return false;
  Access descriptor = analysis.getAccess(lhs);
  SmallVector<Value> extents = getShapeExtents(elemental.getShape());
  for (auto [d, extent] : llvm::enumerate(extents)) {
    const Symbol *symbol = analysis.getForm(extent).getIfSymbol();
    if (!symbol || symbol->kind != Symbol::Kind::Extent ||
        symbol->dimension != d)
      return false;
    auto load = symbol->value.getDefiningOp<fir::LoadOp>();
    if (!load ||
        !analysis.getAccess(load.getMemref()).hasSamePlaceAs(descriptor))
      return false;
    Operation *later = load;
    for (int step = 0; later && later != assign && step < tuning::maxLookBack;
         ++step)
      later = later->getNextNode();
    if (later != assign || !analysis.canSink(load, assign))
      return false;
  }
  return !extents.empty();
}

bool Scalarizer::mayRead(Entity value, Value variable) {
  Access store = analysis.getAccess(variable);
  store.isWrite = true;
  if (value.isVariable())
    return mayOverlap(analysis.getAccess(value), store);
  Operation *producer = value.getDefiningOp();
  return isa_and_nonnull<hlfir::ElementalOp, hlfir::ConcatOp>(producer) &&
         mayConflict(analysis.getAccesses(producer), store);
}

void Scalarizer::copyInto(Entity value, Entity variable) {
  if (variable.isScalar()) {
    builder.assign(value, variable);
    return;
  }
  Values extents = builder.extentsOf(variable);
  if (value.isArray()) {
    // A constant extent lets LLVM unroll. That of an allocatable has just been
    // copied from the right side, whose form neighbours can share.
    for (auto [extent, other] : llvm::zip(extents, builder.extentsOf(value)))
      if (!fir::getIntIfConstant(extent) &&
          (fir::getIntIfConstant(other) || assign.isAllocatableAssignment()))
        extent = other;
  }
  builder.makeCopy(variable, value, extents)
      .setFresh(assign.isTemporaryLHS() &&
                !value.getDefiningOp<hlfir::ElementalOp>());
}

/// The result needs contiguous storage, which the left side may turn out not to
/// be. Only then does the temporary get any elements.
void Scalarizer::evaluateInto(hlfir::EvaluateInMemoryOp result,
                              Entity variable) {
  Value address = builder.addressOf(variable);
  if (isContiguous(variable))
    return hlfir::computeEvaluateOpIn(builder.loc, builder, result, address);

  Value isDirect =
      builder.make<fir::IsContiguousBoxOp>(variable, /*innermost=*/false);
  Values extents = builder.extentsOf(result), needed = extents;
  needed.back() = builder.select(isDirect, builder.index(0), needed.back());
  Entity temporary = builder.makeTemporary(
      variable.getFortranElementType(), needed, builder.lengthOf(variable),
      "it holds the result if the left side turns out not to be contiguous");
  Value spare =
      builder.convert(address.getType(), builder.addressOf(temporary));
  hlfir::computeEvaluateOpIn(builder.loc, builder, result,
                             builder.select(isDirect, address, spare));
  builder.when(builder.negate(isDirect), [&] {
    builder.makeCopy(variable, temporary, extents).setFresh(true);
  });
  builder.release(temporary);
}

void Scalarizer::run() {
  Entity value = hlfir::derefPointersAndAllocatables(builder.loc, builder,
                                                     Entity(assign.getRhs()));
  auto result = value.getDefiningOp<hlfir::EvaluateInMemoryOp>();
  if (result && value.isArray()) {
    StringRef obstacle = findObstacleToDirectResult(result);
    if (obstacle.empty()) {
      tellDecision(builder.loc, "result written straight into the left side");
    } else {
      result->setAttr(marks::reason, builder.getStringAttr(obstacle));
      result = nullptr;
    }
  } else {
    result = nullptr;
  }
  auto store = [&](Entity variable) {
    result ? evaluateInto(result, variable) : copyInto(value, variable);
  };

  if (assign.isAllocatableAssignment() && !hasShapeAlready(value)) {
    if (value.isArray())
      tellDecision(builder.loc,
                   "left side reallocated inline, if its shape differs");
    emitReallocation(builder, assign, value, mayRead(value, assign.getLhs()),
                     store);
  } else {
    store(hlfir::derefPointersAndAllocatables(builder.loc, builder,
                                              Entity(assign.getLhs())));
  }
  assign.erase();
  if (!result)
    return;
  for (Operation *destroy : llvm::to_vector(result->getUsers()))
    destroy->erase();
  result.erase();
}

namespace {
struct ScalarizeAssignments
    : spruce::impl::ScalarizeAssignmentsBase<ScalarizeAssignments> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto assign : collect<hlfir::AssignOp>(getOperation())) {
      Entity lhs(assign.getLhs());
      // An assignment inside an elemental waits for the run after
      // bufferization.
      if ((lhs.isArray() || assign.isAllocatableAssignment()) &&
          canHoldSweep(assign) &&
          facts.isPlainAssignment(lhs.getType(), assign.getRhs().getType()))
        Scalarizer(assign, facts).run();
    }
  }
};
} // namespace
