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

static void giveTeamsCopies(CodeBuilder &builder, omp::TeamsOp teams) {
  builder.loc = teams.getLoc();
  builder.setInsertionPointToStart(&teams.getRegion().front());
  Reductions reductions = startReductions(builder, teams);
  atExits(builder, teams, [&] { combineInTurn(builder, reductions); });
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
