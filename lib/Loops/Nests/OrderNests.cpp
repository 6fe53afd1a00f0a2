//===- OrderNests.cpp - Interchange and tiling ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrites.h"

using namespace mlir;
using namespace spruce;
using Freedom = DependenceGraph::Freedom;

namespace {
struct NestOrderer : Scheduling {
  bool run();

  using Order = SmallVector<unsigned, 3>;

  bool isWorthReordering(ArrayRef<double> cost, unsigned innermost);
  StringRef findObstacle(IterationSpace &space, Order &order,
                         IterationSpace::Assumptions &assumed);

  NestOp nest;
};
} // namespace

/// A DO nest keeps its author's order unless its innermost loop clearly gains.
bool NestOrderer::isWorthReordering(ArrayRef<double> cost, unsigned innermost) {
  return !isUnrolled(nest, nest.getRank() - 1) &&
         !llvm::is_contained(cost, HUGE_VAL) &&
         cost[innermost] * tuning::leastInterchangeGain <= cost.back();
}

/// Changes `order` to the nearest legal one, or says why there is none.
StringRef NestOrderer::findObstacle(IterationSpace &space, Order &order,
                                    IterationSpace::Assumptions &assumed) {
  if (StringRef obstacle = findObstacleToReordering(nest, facts);
      !obstacle.empty())
    return obstacle;
  std::optional<DependenceGraph> graph =
      space.getGraph(space.getSharedAccesses(), &assumed);
  if (!graph || assumed.size() > tuning::maxGuardClauses)
    return "it has too many accesses to compare";
  if (choice == PlanChoice::Flipped)
    return {};

  // The source order is always legal, so both searches succeed.
  Schedule before = *graph->findSchedule(
      llvm::to_vector(llvm::seq(nest.getRank())), Freedom::None);
  Schedule after = *graph->findSchedule(order, Freedom::Permute);
  for (auto [place, loop] : llvm::zip(order, after.loops))
    place = loop.dimension;
  if (choice == PlanChoice::Reordered)
    return {};
  if (order.back() == nest.getRank() - 1)
    return "its dependences forbid that";
  if (before.isInnermostParallel && !after.isInnermostParallel)
    return "its innermost loop would then carry a dependence";
  return {};
}

bool NestOrderer::run() {
  bool isFree = nest.getUnordered();
  if (nest.getRank() == 1 || !nest.getInits().empty() ||
      (!isFree && choice != PlanChoice::Reordered && !isInnermost(nest)))
    return false;
  MemoryAnalysis analysis(facts);
  SmallVector<double, 3> cost = getIndexCosts(nest, nest, analysis, costs);
  // An index that moves no access belongs outermost.
  std::replace(cost.begin(), cost.end(), 0.0, HUGE_VAL);
  Order order = llvm::to_vector<3>(llvm::seq(nest.getRank()));
  if (choice == PlanChoice::Reordered) {
    std::reverse(order.begin(), order.end());
  } else {
    llvm::sort(order, [&](unsigned a, unsigned b) {
      return std::pair(-cost[a], a) < std::pair(-cost[b], b);
    });
    if (!isFree && !isWorthReordering(cost, order.back()))
      return false;
  }

  IterationSpace space(nest, analysis);
  IterationSpace::Assumptions assumed;
  if (StringRef obstacle = isFree ? "" : findObstacle(space, order, assumed);
      !obstacle.empty()) {
    tellMissed(nest.getLoc(),
               "DO nest is not put in memory order: " + obstacle);
    return false;
  }
  if (llvm::is_sorted(order) || (!isFree && choice == PlanChoice::Cheapest &&
                                 !isWorthReordering(cost, order.back())))
    return false;
  runOnlyIf(nest, space, assumed);
  nest.permute(order);
  tellDecision(nest.getLoc(), Twine(isFree ? "DO CONCURRENT" : "DO nest") +
                                  " runs in memory order");
  return true;
}

bool spruce::tryReordering(NestOp nest, const Scheduling &scheduling) {
  return NestOrderer{scheduling, nest}.run();
}

/// The index that goes down the columns of an array which the innermost index
/// goes across.
static std::optional<unsigned>
findCrossing(NestOp nest, MemoryAnalysis &analysis, const CostModel &costs) {
  double across = costs.getAccessCost(1, std::nullopt, 0);
  for (Operation *op : collect<fir::LoadOp, fir::StoreOp>(nest)) {
    SmallVector<double, 3> cost = getIndexCosts(nest, op, analysis, costs);
    for (auto [place, each] : llvm::enumerate(cost))
      if (each > 0 && 2 * each < cost.back() && cost.back() >= across)
        return place;
  }
  return std::nullopt;
}

void spruce::tileIfCrossing(NestOp nest, const Scheduling &scheduling) {
  const auto &[facts, costs, choice] = scheduling;
  if (nest.getRank() == 1 || !isDoNest(nest) || !isInnermost(nest) ||
      !nest.getInits().empty() || !canRestructure(nest) ||
      !llvm::all_of(nest.getSteps(), [](Value step) {
        return fir::getIntIfConstant(step) == 1;
      }))
    return;
  MemoryAnalysis analysis(facts);
  // Small tiles let tests reach the second one.
  bool isForced = choice == PlanChoice::Reordered;
  int64_t side = isForced ? 2 : costs.getTileSize();
  std::optional<unsigned> crossing =
      isForced ? 0 : findCrossing(nest, analysis, costs);
  // A loop that ends at the lesser of two values is a tile already.
  if (!crossing ||
      isa_and_nonnull<arith::MinSIOp, arith::SelectOp>(
          stripConversions(nest.getLasts().back()).getDefiningOp()) ||
      getTrips(nest, nest.getRank() - 1).value_or(INT64_MAX) <=
          tuning::mostUncutTiles * side)
    return;

  IterationSpace space(nest, analysis);
  IterationSpace::Assumptions assumed;
  if (!nest.getUnordered()) {
    StringRef obstacle = findObstacleToReordering(nest, facts);
    std::optional<DependenceGraph> graph =
        space.getGraph(space.getSharedAccesses(), &assumed);
    if (obstacle.empty() &&
        (!graph || !graph->empty() || assumed.size() > tuning::maxGuardClauses))
      obstacle = "its iterations may depend on each other";
    if (!obstacle.empty())
      return tellMissed(nest.getLoc(), "DO nest is not tiled: " + obstacle);
  }
  runOnlyIf(nest, space, assumed);
  SmallVector<int64_t> tiles(nest.getRank(), 0);
  tiles[*crossing] = tiles.back() = side;
  nest.setTiles(tiles);
  nest.setUnordered(true);
  tellDecision(nest.getLoc(), "DO nest runs in tiles");
}
