//===- DistributeLoops.cpp - Vectorize part of a serial loop --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A sum in source order, a recurrence or a histogram keeps its whole loop
// scalar. The costly values that depend on none of those are computed ahead,
// for a strip of trips at a time, and wait in scratch arrays.

#include "Rewrites.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

namespace {
class LoopDistributor {
public:
  /// Finds what may run ahead.
  LoopDistributor(NestOp nest, const ModuleFacts &facts);

  bool hasCostlyValues() const { return !costly.empty(); }
  /// The nest must have one index.
  void emit(int64_t strip);

private:
  bool canRunAhead(Operation *op);
  void findAhead(Block &block);
  void emitAhead(Block &block, IRMapping &copies, Value lane);

  NestOp nest;
  MemoryAnalysis analysis;
  IterationSpace space;
  CodeBuilder builder;
  SmallVector<Access, 0> writes;
  DenseSet<Operation *> ahead;
  /// Each with its scratch array.
  llvm::MapVector<Operation *, Value> costly;
};
} // namespace

/// Whether `op` takes many cycles, and about as many for a whole vector.
static bool isCostly(Operation *op) {
  return isa<arith::DivFOp, math::SqrtOp, math::ExpOp, math::LogOp,
             math::Log10Op, math::PowFOp, math::SinOp, math::CosOp, math::TanOp,
             math::AsinOp, math::AcosOp, math::AtanOp, math::Atan2Op,
             math::SinhOp, math::CoshOp, math::TanhOp, math::ErfOp,
             math::ErfcOp>(op) &&
         isa<Float32Type, Float64Type>(op->getResult(0).getType());
}

LoopDistributor::LoopDistributor(NestOp nest, const ModuleFacts &facts)
    : nest(nest), analysis(facts),
      space(nest, analysis, /*fixed=*/nest.getRank() - 1), builder(nest) {
  for (const Access &access : analysis.getAccesses(nest))
    if (access.isWrite)
      writes.push_back(space.describe(access));
  findAhead(*nest.getBody());
}

bool LoopDistributor::canRunAhead(Operation *op) {
  if (!llvm::all_of(op->getOperands(), [&](Value operand) {
        return !isDefinedIn(operand, nest) ||
               llvm::is_contained(nest.getIndices(), operand) ||
               (ahead.contains(operand.getDefiningOp()) &&
                !operand.getDefiningOp<fir::IfOp>());
      }))
    return false;
  if (!isa<fir::LoadOp>(op))
    return isa<fir::IfOp>(op) ||
           (op->getNumResults() != 0 && isMemoryEffectFree(op));
  // Storage that a trip makes for itself does not run ahead, nor does its load.
  Access read = space.describe(analysis.getAccesses(op).front());
  return llvm::all_of(writes, [&](const Access &write) {
    Dependence dependence = space.getDependence(write, read);
    if (dependence.kind != Dependence::Kind::SameElement)
      return dependence.kind == Dependence::Kind::Independent;
    Block *body = nest.getBody();
    return body->findAncestorOpInBlock(*op)->isBeforeInBlock(
        body->findAncestorOpInBlock(*write.op));
  });
}

void LoopDistributor::findAhead(Block &block) {
  for (Operation &op : block) {
    if (!canRunAhead(&op))
      continue;
    ahead.insert(&op);
    if (isCostly(&op) &&
        !space.getVariation().get(op.getResult(0)).isInvariant())
      costly[&op] = nullptr;
    for (Region &region : op.getRegions())
      if (!region.empty())
        findAhead(region.front());
  }
}

void LoopDistributor::emitAhead(Block &block, IRMapping &copies, Value lane) {
  for (Operation &op : block) {
    if (!ahead.contains(&op))
      continue;
    if (auto branch = dyn_cast<fir::IfOp>(op)) {
      auto emitRegion = [&](Region &region) {
        if (!region.empty())
          emitAhead(region.front(), copies, lane);
      };
      builder.when(
          copies.lookupOrDefault(branch.getCondition()),
          [&] { emitRegion(branch.getThenRegion()); },
          [&] { emitRegion(branch.getElseRegion()); });
      continue;
    }
    Operation *copy = builder.clone(op, copies);
    if (Value scratch = costly.lookup(&op))
      builder
          .make<fir::StoreOp>(copy->getResult(0),
                              builder.elementOf(scratch, lane))
          ->setAttr(marks::statement, builder.getUnitAttr());
  }
}

void LoopDistributor::emit(int64_t strip) {
  Value step = nest.getSteps()[0], end = nest.getLasts()[0];
  Value index = nest.getIndices()[0];
  for (auto &[op, scratch] : costly) {
    Value storage = builder.createTemporary(
        builder.loc,
        fir::SequenceType::get({strip}, op->getResult(0).getType()));
    scratch = builder.declareArray(storage, op->getResult(0).getType(),
                                   builder.index(strip));
  }
  builder
      .forEach(nest.getFirsts()[0], end, strip,
               [&](Value first) {
                 Value last = builder.min(builder.add(first, strip - 1), end);
                 auto getLane = [&](Value at) {
                   return builder.add(
                       builder.subtract(builder.toIndex(at), first), 1);
                 };
                 auto early = builder.make<NestOp>(
                     first, last, step, ValueRange(), index.getType());
                 early.setScheduled(true);
                 early.setVector(true);
                 builder.fill(early, [&](ValueRange at, ValueRange) {
                   IRMapping copies;
                   copies.map(index, at[0]);
                   emitAhead(*nest.getBody(), copies, getLane(at[0]));
                   return Values();
                 });
                 eraseUnused(early);

                 builder.moveHere(nest);
                 nest.getFirstsMutable().assign(first);
                 nest.getLastsMutable().assign(last);
                 for (auto [op, scratch] : costly) {
                   builder.setInsertionPoint(op);
                   op->getResult(0).replaceAllUsesWith(
                       builder.valueOf(scratch, getLane(index)));
                 }
               })
      .setScheduled(true);
  eraseUnused(nest);
}

/// Whether LLVM cannot vectorize `nest`: it has a chain, or updates elements
/// that only run time knows.
static bool isSerial(NestOp nest, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  IterationSpace space(nest, analysis, /*fixed=*/nest.getRank() - 1);
  return hasChain(nest, facts) ||
         llvm::any_of(space.getSharedAccesses(), [](const Access &access) {
           return access.isWrite && (access.getVariation() & variesFreely);
         });
}

void spruce::distribute(NestOp nest, const Scheduling &scheduling) {
  const ModuleFacts &facts = scheduling.facts;
  bool isForced = scheduling.choice == PlanChoice::Fused;
  unsigned innermost = nest.getRank() - 1;
  if (!holds(nest, isCostly) || !nest.getInits().empty() ||
      fir::getIntIfConstant(nest.getSteps().back()) != 1 ||
      !canRestructure(nest) || holds<CallOpInterface>(nest) ||
      countOperations(nest) > tuning::maxDistributedSize ||
      !findObstacleToReordering(nest, facts).empty() ||
      (!isForced && (isUnrolled(nest, innermost) || !isSerial(nest, facts))) ||
      !LoopDistributor(nest, facts).hasCostlyValues())
    return;
  // A short strip lets tests reach the second one.
  LoopDistributor(splitOff(nest, 1), facts)
      .emit(isForced ? 3 : tuning::distributedStrip);
  tellDecision(nest.getLoc(),
               "serial loop has its costly values computed ahead, in vectors");
}
