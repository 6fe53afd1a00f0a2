//===- SplitDistribute.cpp - Divide a loop among teams --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Counter.h"
#include "GPU/GPU.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_SPLITDISTRIBUTE
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

/// Gives the team one block of the outermost loop.
static void takeBlock(Counter &count, omp::LoopNestOp nest, Value team,
                      Value teams) {
  Value trips = count.getTripCount(nest, 0);
  Value share = count.divide(trips, teams),
        extra = count.remainder(trips, teams);
  auto getStart = [&](Value number) {
    return count.add(count.multiply(number, share), count.min(number, extra));
  };
  Value one = count.constant(1);
  Value lower = count.getIndex(nest, 0, getStart(team));
  Value upper = count.getIndex(
      nest, 0, count.subtract(getStart(count.add(team, one)), one));
  nest.getLoopLowerBoundsMutable()[0].set(lower);
  nest.getLoopUpperBoundsMutable()[0].set(upper);
}

/// Replaces `nest` with one loop over the team's chunks, end to end.
static omp::LoopNestOp takeChunks(ModuleBuilder &builder, Counter &count,
                                  omp::LoopNestOp nest, Value team, Value teams,
                                  Value chunk) {
  OpBuilder::InsertionGuard guard(builder);
  Value zero = count.constant(0), one = count.constant(1);
  Value total = count.getTripCount(nest);
  Value round = count.multiply(chunk, teams),
        start = count.multiply(chunk, team);
  Value inLastRound = count.min(
      count.max(count.subtract(count.remainder(total, round), start), zero),
      chunk);
  Value own =
      count.add(count.multiply(count.divide(total, round), chunk), inLastRound);
  Value last = count.subtract(own, one);

  builder.setInsertionPoint(nest);
  omp::LoopNestOp flat =
      createLoopNest(builder, nest.getLoc(), zero, last, one);
  Value position = flat.getIVs().front();
  Value iteration =
      count.add(count.multiply(count.divide(position, chunk), round),
                count.add(start, count.remainder(position, chunk)));
  inlineRegion(builder, nest.getLoc(), nest.getRegion(),
               count.getIndices(nest, iteration));
  nest.erase();
  return flat;
}

static void split(ModuleBuilder &builder, omp::DistributeOp distribute) {
  Location loc = distribute.getLoc();
  builder.setInsertionPoint(distribute);
  Counter count(builder, loc);
  auto nest = cast<omp::LoopNestOp>(distribute.getWrappedLoop());
  auto shared = dyn_cast<omp::WsloopOp>(distribute.getRegion().front().front());
  Value chunk = distribute.getDistScheduleChunkSize();
  if (isForGPU(builder.module) && !distribute.getDistScheduleStatic() &&
      shared && !shared.getScheduleKind() && !gpu::needsOneThread(shared)) {
    shared->setAttr(gpu::acrossTeamsAttribute, builder.getUnitAttr());
  } else {
    Type i32 = builder.getI32Type();
    Value team = builder.call(loc, "omp_get_team_num", {}, i32);
    Value teams = builder.call(loc, "omp_get_num_teams", {}, i32);
    if (chunk)
      nest = takeChunks(builder, count, nest, team, teams, chunk);
    else
      takeBlock(count, nest, team, teams);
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
  destroyPrivateCopies(builder, loc, copies);
  distribute.erase();
}

/// The device's league is one team unless the program says otherwise. A loop
/// that only teams share needs a team for each core.
static void askForMoreTeams(ModuleBuilder &builder, omp::TeamsOp teams) {
  Location loc = teams.getLoc();
  builder.setInsertionPoint(teams);
  Type i32 = builder.getI32Type();
  Value set = builder.call(loc, "omp_get_max_teams", {}, i32);
  Value cores = builder.call(loc, "omp_get_max_threads", {}, i32);
  Value isSet =
      arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::sgt, set,
                            builder.createIntegerConstant(loc, i32, 0));
  teams.getNumTeamsUpperMutable().assign(
      arith::SelectOp::create(builder, loc, isSet, set, cores));
}

namespace {
struct SplitDistribute : spruce::impl::SplitDistributeBase<SplitDistribute> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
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
