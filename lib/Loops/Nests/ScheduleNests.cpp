//===- ScheduleNests.cpp - Restructure each nest, step by step ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SCHEDULENESTS
#include "Rewrites.h"
#include "spruce/Loops/Passes.h"

using namespace mlir;
using namespace spruce;

static void turnIntoStore(hlfir::AssignOp assign) {
  Type type = fir::dyn_cast_ptrEleTy(assign.getLhs().getType());
  if (!type || !fir::isa_trivial(type) || !getAssignedScalar(assign))
    return;
  CodeBuilder builder(assign);
  auto store = builder.make<fir::StoreOp>(
      builder.convert(type, assign.getRhs()), assign.getLhs());
  // The loop directives IVDEP and VECTOR ALWAYS leave these.
  if (auto groups = assign->getAttrOfType<ArrayAttr>("access_groups"))
    store.setAccessGroupsAttr(groups);
  assign.erase();
}

/// The innermost nests that are likely to run.
static SmallVector<NestOp> findInnermost(Operation *root) {
  SmallVector<NestOp> nests = collect<NestOp>(root);
  llvm::erase_if(nests, [](NestOp nest) {
    return nest->hasAttr(marks::cold) || !isInnermost(nest);
  });
  return nests;
}

static void simplifyBodies(Operation *root, const ModuleFacts &facts) {
  for (NestOp nest : findInnermost(root))
    if (!nest.getScheduled())
      forwardElements(nest, facts);
  contractArrays(root, facts);
}

void spruce::fuseBeforeSharing(Operation *root, const ModuleFacts &facts,
                               const CostModel &costs) {
  llvm::for_each(collect<hlfir::AssignOp>(root), turnIntoStore);
  fuseNests(root, {facts, costs, PlanChoice::Cheapest},
            /*keepsIndependence=*/true);
  simplifyBodies(root, facts);
}

/// Returns the nests that are left only for where a better version does not
/// apply.
static DenseSet<Operation *> putInMemoryOrder(Operation *root,
                                              const Scheduling &scheduling) {
  DenseSet<Operation *> replaced;
  auto innerFirst = collect<NestOp>(root);
  for (NestOp nest : llvm::reverse(innerFirst))
    if (!replaced.contains(nest) && trySinking(nest, scheduling))
      replaced.insert_range(collect<NestOp>(nest));
  for (auto nest : collect<NestOp>(root)) {
    if (nest.getScheduled() || nest->hasAttr(marks::cold))
      continue;
    if (tryReordering(nest, scheduling))
      for (Operation *guard = nest->getParentOp();
           guard->removeAttr(marks::hasTrips);)
        guard = guard->getParentOp();
    tileIfCrossing(nest, scheduling);
  }
  return replaced;
}

static void schedule(Operation *root, const Scheduling &scheduling,
                     bool grows) {
  PlanChoice choice = scheduling.choice;
  llvm::for_each(collect<hlfir::AssignOp>(root), turnIntoStore);
  if (choice != PlanChoice::Reordered && choice != PlanChoice::Jammed)
    llvm::for_each(collect<NestOp>(root), unrollIfTiny);
  if (grows)
    for (NestOp nest : findInnermost(root))
      recognizeProduct(nest, scheduling);
  simplifyBodies(root, scheduling.facts);
  DenseSet<Operation *> settled = putInMemoryOrder(root, scheduling);
  if (grows)
    for (NestOp nest : findInnermost(root))
      if (!settled.contains(nest))
        jamAround(nest, scheduling, settled);
  fuseNests(root, scheduling);

  simplifyBodies(root, scheduling.facts);
  for (NestOp nest : findInnermost(root))
    if (!nest.getScheduled() &&
        (nest.getTiles() || !tryJoiningColumns(nest, scheduling.facts)))
      markForVectors(nest, scheduling);
  for (NestOp nest : findInnermost(root))
    if (grows && !nest.getScheduled())
      distribute(nest, scheduling);
  for (NestOp nest : findInnermost(root))
    if (!nest.getScheduled())
      carryElements(nest, scheduling);
  for (auto nest : collect<NestOp>(root))
    nest.setScheduled(true);
}

namespace {
struct ScheduleNests : spruce::impl::ScheduleNestsBase<ScheduleNests> {
  using Base::Base;

  void runOnOperation() override {
    std::optional<PlanChoice> choice = parsePlanChoice(&getContext(), plan);
    if (!choice)
      return signalPassFailure();
    schedule(getOperation(),
             {getAnalysis<ModuleFacts>(), getAnalysis<CostModel>(), *choice},
             grows);
  }
};
} // namespace
