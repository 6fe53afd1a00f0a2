//===- LowerSweeps.cpp - Plan array statements, and emit them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/OpenMP/Passes.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Emit/Statements.h"
#include "spruce/Transforms/Passes.h"
#include "llvm/ADT/StringSwitch.h"

namespace spruce {
#define GEN_PASS_DEF_LOWERSWEEPS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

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
      if (!sweep.getFresh())
        tellDecision(sweep.getLoc(), member.plan.describe());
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

namespace {
struct LowerSweeps : spruce::impl::LowerSweepsBase<LowerSweeps> {
  using LowerSweepsBase::LowerSweepsBase;

  void runOnOperation() override {
    auto choice = llvm::StringSwitch<std::optional<PlanChoice>>(plan)
                      .Case("cheapest", PlanChoice::Cheapest)
                      .Case("temporary", PlanChoice::Temporary)
                      .Case("window", PlanChoice::Window)
                      .Case("guard", PlanChoice::Guard)
                      .Case("flipped", PlanChoice::Flipped)
                      .Default(std::nullopt);
    if (!choice) {
      emitError(UnknownLoc::get(&getContext()))
          << "unknown array plan '" << plan << "'";
      return signalPassFailure();
    }

    const auto &facts = getAnalysis<ModuleFacts>();
    DenseSet<Operation *> done;
    for (SweepOp sweep : collect<SweepOp>(getOperation())) {
      if (done.contains(sweep))
        continue;
      Sharing sharing = getSharing(sweep);
      MemoryAnalysis analysis(facts);
      GroupPlan group =
          planGroup(sweep, analysis, {*choice, sharing != Sharing::None});
      for (const GroupPlan::Member &member : group.members)
        done.insert(member.statement.sweep);
      report(group);
      emitGroup(group, sharing);
    }
  }
};
} // namespace
