//===- ReduceTeams.cpp - REDUCTION on the teams of a CPU ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ReductionCopies.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_REDUCETEAMS
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

/// No CRITICAL construct of the user's can have this name.
static FlatSymbolRefAttr getTeamsLock(ModuleBuilder &builder, Location loc) {
  constexpr StringLiteral name = "__spruce_teams";
  if (!builder.symbols.lookup(name)) {
    OpBuilder detached(builder.getContext());
    omp::CriticalDeclareOperands clauses;
    clauses.symName = builder.getStringAttr(name);
    builder.symbols.insert(
        omp::CriticalDeclareOp::create(detached, loc, clauses));
  }
  return FlatSymbolRefAttr::get(builder.getContext(), name);
}

static void giveTeamsCopies(ModuleBuilder &builder, omp::TeamsOp teams) {
  Location loc = teams.getLoc();
  builder.setInsertionPointToStart(&teams.getRegion().front());
  Reductions reductions = startReductions(builder, teams);
  atExits(builder, teams, [&] {
    auto turn =
        omp::CriticalOp::create(builder, loc, getTeamsLock(builder, loc));
    enterConstruct(builder, turn);
    for (Reduction reduction : reductions)
      combineCopy(builder, loc, reduction);
    builder.setInsertionPointAfter(turn);
    for (Reduction reduction : reductions)
      destroyCopy(builder, loc, reduction);
  });
}

namespace {
struct ReduceTeams : spruce::impl::ReduceTeamsBase<ReduceTeams> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
    // WORKDISTRIBUTE gets one team, and must stay alone in its TEAMS.
    for (auto teams : collect<omp::TeamsOp>(getOperation()))
      if (!teams.getReductionVars().empty() &&
          collect<omp::WorkdistributeOp>(teams).empty())
        giveTeamsCopies(builder, teams);
  }
};
} // namespace
