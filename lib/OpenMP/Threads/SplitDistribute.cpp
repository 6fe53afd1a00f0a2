//===- SplitDistribute.cpp - Divide a loop among teams --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SPLITDISTRIBUTE
#include "../GPU/GPU.h"
#include "../Regions/LoopNests.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// Gives the team one block of the outermost loop.
static void takeBlock(CodeBuilder &builder, omp::LoopNestOp nest, Value team,
                      Value teams) {
  Value trips = getTripCount(builder, nest, 0);
  Value share = builder.divide(trips, teams),
        extra = builder.remainder(trips, teams);
  auto getStart = [&](Value number) {
    return builder.add(builder.multiply(number, share),
                       builder.min(number, extra));
  };
  Value one = builder.word(1);
  Value lower = getIndex(builder, nest, 0, getStart(team));
  Value upper =
      getIndex(builder, nest, 0,
               builder.subtract(getStart(builder.add(team, one)), one));
  nest.getLoopLowerBoundsMutable()[0].set(lower);
  nest.getLoopUpperBoundsMutable()[0].set(upper);
}

/// Replaces `nest` with one loop over the team's chunks, end to end.
static omp::LoopNestOp takeChunks(CodeBuilder &builder, omp::LoopNestOp nest,
                                  Value team, Value teams, Value chunk) {
  CodeBuilder::Detour detour(builder);
  Value zero = builder.word(0), one = builder.word(1);
  Value total = getIterationCount(builder, nest);
  Value round = builder.multiply(chunk, teams),
        start = builder.multiply(chunk, team);
  Value inLastRound = builder.min(
      builder.max(builder.subtract(builder.remainder(total, round), start),
                  zero),
      chunk);
  Value own = builder.add(builder.multiply(builder.divide(total, round), chunk),
                          inLastRound);
  Value last = builder.subtract(own, one);

  builder.moveTo(nest);
  omp::LoopNestOp flat = enterLoopNest(builder, zero, last, one);
  Value position = flat.getIVs().front();
  Value iteration =
      builder.add(builder.multiply(builder.divide(position, chunk), round),
                  builder.add(start, builder.remainder(position, chunk)));
  inlineBody(builder, nest, iteration);
  nest.erase();
  return flat;
}

static void split(CodeBuilder &builder, omp::DistributeOp distribute) {
  builder.moveTo(distribute);
  auto nest = cast<omp::LoopNestOp>(distribute.getWrappedLoop());
  auto shared = dyn_cast<omp::WsloopOp>(distribute.getRegion().front().front());
  Value chunk = distribute.getDistScheduleChunkSize();
  if (isForGPU(builder.getModule()) && !distribute.getDistScheduleStatic() &&
      shared && !shared.getScheduleKind() && !gpu::needsOneThread(shared)) {
    shared->setAttr(gpu::acrossTeamsAttribute, builder.getUnitAttr());
  } else {
    Type i32 = builder.getI32Type();
    Value team = builder.toWord(builder.call("omp_get_team_num", {}, i32));
    Value teams = builder.toWord(builder.call("omp_get_num_teams", {}, i32));
    if (chunk)
      nest = takeChunks(builder, nest, team, teams, builder.toWord(chunk));
    else
      takeBlock(builder, nest, team, teams);
  }
  PrivateCopies copies = makePrivateCopies(builder, distribute);

  if (omp::LoopWrapperInterface inner = distribute.getNestedWrapper()) {
    if (isa<omp::WsloopOp>(inner))
      cast<omp::ComposableOpInterface>(distribute->getParentOp())
          .setComposite(false);
    cast<omp::ComposableOpInterface>(*inner).setComposite(
        inner.getNestedWrapper() != nullptr);
    inner->moveBefore(distribute);
  } else {
    emitPlainLoops(builder, nest, {}, /*unordered=*/false);
  }
  destroyPrivateCopies(builder, copies);
  distribute.erase();
}

/// The device's league is one team unless the program says otherwise. A loop
/// that only teams share needs a team for each core.
static void askForMoreTeams(CodeBuilder &builder, omp::TeamsOp teams) {
  builder.moveTo(teams);
  Type i32 = builder.getI32Type();
  Value set = builder.call("omp_get_max_teams", {}, i32);
  Value cores = builder.call("omp_get_max_threads", {}, i32);
  Value isSet = builder.less(builder.integer(i32, 0), set);
  teams.getNumTeamsUpperMutable().assign(builder.select(isSet, set, cores));
}

namespace {
struct SplitDistribute : spruce::impl::SplitDistributeBase<SplitDistribute> {
  using Base::Base;

  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto distribute : collect<omp::DistributeOp>(getOperation())) {
      auto teams = distribute->getParentOfType<omp::TeamsOp>();
      if (device && !isForGPU(getOperation()) && teams &&
          !teams.getNumTeamsUpper() &&
          !isa<omp::ParallelOp>(distribute->getParentOp()))
        askForMoreTeams(builder, teams);
      split(builder, distribute);
    }
  }
};
} // namespace
