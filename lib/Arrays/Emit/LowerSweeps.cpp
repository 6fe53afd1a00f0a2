//===- LowerSweeps.cpp - Plan array statements, and emit them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERSWEEPS
#include "Statements.h"
#include "flang/Optimizer/OpenMP/Passes.h"
#include "spruce/Arrays/Passes.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Support/Recipes.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;

static Sharing getSharing(SweepOp sweep) {
  if (sweep->getParentOfType<omp::WorkshareOp>() &&
      flangomp::shouldUseWorkshareLowering(sweep))
    return Sharing::Workshare;
  return isa<omp::WorkdistributeOp>(sweep->getParentOp())
             ? Sharing::Workdistribute
             : Sharing::None;
}

static void report(const GroupPlan &group) {
  for (const GroupPlan::Member &member : group.members) {
    SweepOp sweep = member.statement.sweep;
    if (group.members.size() == 1) {
      // A buffer that fits in registers costs nothing.
      bool isSlow = member.plan.isSlow() &&
                    member.statement.getSize().value_or(INT64_MAX) >
                        tuning::registerBufferSize;
      if (!sweep.getFresh())
        (isSlow ? tellMissed : tellDecision)(sweep.getLoc(),
                                             member.plan.describe());
      continue;
    }
    bool isGuarded = !group.guard.empty() || !group.equalExtents.empty();
    bool isScalar = llvm::any_of(group.held, [&](const GroupPlan::Held &held) {
      return held.isContracted &&
             held.addresses.contains(member.statement.store.address);
    });
    tellDecision(sweep.getLoc(),
                 Twine(isScalar ? "kept in a scalar" : "assigned in place") +
                     ", in one loop nest with " +
                     Twine(group.members.size() - 1) + " more" +
                     (isGuarded ? ", if a run-time test allows" : ""));
  }
}

/// Gives `sweep` a version for each way of its first branch that asks for that.
static void makeVersions(SweepOp sweep) {
  auto branches = collect<fir::IfOp>(sweep);
  auto *found = llvm::find_if(branches, [&](fir::IfOp branch) {
    return branch->hasAttr(marks::versions) &&
           !isDefinedIn(branch.getCondition(), sweep);
  });
  if (found == branches.end() || getSharing(sweep) != Sharing::None)
    return;
  CodeBuilder builder(sweep);
  auto emitVersion = [&](bool isTaken) {
    settleBranches(builder.clone(*sweep), found->getCondition(), isTaken);
  };
  builder.when(
      found->getCondition(), [&] { emitVersion(true); },
      [&] { emitVersion(false); });
  sweep.erase();
}

/// Leaves word of each array that `group` overwrites, of which each thread of a
/// loop around it may then have its own.
static void noteOverwritten(const GroupPlan &group, MemoryAnalysis &analysis) {
  DenseSet<const void *> read;
  for (const GroupPlan::Member &member : group.members) {
    const Statement &statement = member.statement;
    for (const StatementAccess &use : statement.uses)
      read.insert(use.root.storage);
    const Root &root = statement.store.root;
    SweepOp sweep = statement.sweep;
    if (sweep.isMasked() || !statement.isOneToOne || !root.isUserVariable() ||
        !root.view || statement.store.path.size() != 1 ||
        read.contains(root.storage) || isDefinedIn(root.view, sweep) ||
        hlfir::Entity(root.view).getRank() != int(sweep.getRank()) ||
        !llvm::all_of(llvm::enumerate(statement.extents), [&](auto extent) {
          return assumePositive(extent.value()) ==
                 assumePositive(analysis.getExtent(root.view, extent.index()));
        }))
      continue;
    CodeBuilder builder(group.members.back().statement.sweep);
    builder.make<fir::ConvertOp>(root.view.getType(), root.view)
        ->setAttr(marks::overwritten, builder.getUnitAttr());
  }
}

/// A kernel takes its elements in no order. If the plan for `sweep` has one,
/// this gives it a version for a device, which it returns.
static SweepOp makeDeviceVersion(SweepOp sweep, const ModuleFacts &facts,
                                 PlanOptions options) {
  ParallelRequest request = getStatementRequest(sweep);
  if (request.place != Workplace::Device || sweep.getOrdered())
    return nullptr;
  MemoryAnalysis analysis(facts);
  StatementPlan plan =
      planStatement(Statement(sweep, analysis), analysis, options);
  if (plan.storage == Storage::InPlace || !plan.guard.empty()
          ? plan.schedule.isParallel
          : plan.storage == Storage::Temporary)
    return nullptr;
  CodeBuilder builder(sweep);
  SweepOp version;
  whenLarge(
      builder,
      builder.atMost(
          builder.index(request.unlessForced(tuning::leastDeviceElements)),
          builder.product(sweep.getExtents())),
      [&] { version = cast<SweepOp>(builder.clone(*sweep)); },
      [&] { builder.clone(*sweep); });
  sweep.erase();
  return version;
}

namespace {
struct LowerSweeps : spruce::impl::LowerSweepsBase<LowerSweeps> {
  using Base::Base;

  void runOnOperation() override {
    std::optional<PlanChoice> choice = parsePlanChoice(&getContext(), plan);
    if (!choice)
      return signalPassFailure();

    llvm::for_each(collect<SweepOp>(getOperation()), makeVersions);
    DenseSet<Operation *> done, forDevice;
    for (SweepOp sweep : collect<SweepOp>(getOperation()))
      forDevice.insert(makeDeviceVersion(sweep, getAnalysis<ModuleFacts>(),
                                         {getAnalysis<CostModel>(), *choice}));
    for (SweepOp sweep : collect<SweepOp>(getOperation())) {
      if (done.contains(sweep))
        continue;
      Sharing sharing = getSharing(sweep);
      MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
      GroupPlan group =
          planGroup(sweep, analysis,
                    {getAnalysis<CostModel>(), *choice,
                     sharing != Sharing::None || forDevice.contains(sweep),
                     bool(ParallelRequest::at(sweep))});
      for (const GroupPlan::Member &member : group.members)
        done.insert(member.statement.sweep);
      report(group);
      if (ParallelRequest::at(sweep) && sweep->getParentOfType<NestOp>())
        noteOverwritten(group, analysis);
      emitGroup(group, sharing);
    }
  }
};
} // namespace
