//===- ReduceTeams.cpp - REDUCTION on the teams of a CPU ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REDUCETEAMS
#include "../Regions/Copies.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// A lock whose name no CRITICAL construct of the user's can have.
static FlatSymbolRefAttr getTeamsLock(CodeBuilder &builder) {
  constexpr StringLiteral name = "__spruce_teams";
  if (!builder.symbols->lookup(name)) {
    omp::CriticalDeclareOperands clauses;
    clauses.symName = builder.getStringAttr(name);
    builder.makeSymbol<omp::CriticalDeclareOp>(clauses);
  }
  return FlatSymbolRefAttr::get(builder.getContext(), name);
}

static void giveTeamsCopies(CodeBuilder &builder, omp::TeamsOp teams) {
  builder.loc = teams.getLoc();
  builder.setInsertionPointToStart(&teams.getRegion().front());
  Reductions reductions = startReductions(builder, teams);
  atExits(builder, teams, [&] {
    auto turn = builder.make<omp::CriticalOp>(getTeamsLock(builder));
    enterConstruct(builder, turn);
    for (Reduction reduction : reductions)
      combineCopy(builder, reduction);
    builder.setInsertionPointAfter(turn);
    for (Reduction reduction : reductions)
      destroyCopy(builder, reduction);
  });
}

namespace {
struct ReduceTeams : spruce::impl::ReduceTeamsBase<ReduceTeams> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    // WORKDISTRIBUTE gets one team, and must stay alone in its TEAMS.
    for (auto teams : collect<omp::TeamsOp>(getOperation()))
      if (!teams.getReductionVars().empty() &&
          !holds<omp::WorkdistributeOp>(teams))
        giveTeamsCopies(builder, teams);
  }
};
} // namespace
