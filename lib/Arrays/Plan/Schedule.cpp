//===- Schedule.cpp - The order and direction of loops --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Arrays/Plan/Plan.h"

using namespace spruce;

/// The dimension that moves each of an access's subscripts, from that with the
/// shortest stride to that with the longest.
static llvm::SmallVector<unsigned> getMemoryOrder(const Access &access,
                                                  unsigned rank) {
  llvm::SmallSetVector<unsigned, 4> order;
  for (const PathStep &step : llvm::reverse(access.path))
    for (const Subscript &subscript : step.subscripts)
      for (unsigned d = 0; d < rank && subscript.position; ++d)
        if (subscript.position->getVariation() & (1U << d))
          order.insert(d);
  return {order.begin(), order.end()};
}

/// If an operand runs across the left side's memory order, as a transposed one
/// does, the dimension along which it is contiguous.
static std::optional<unsigned> findCrossing(const Statement &statement,
                                            unsigned innermost) {
  for (const Access &use : statement.uses) {
    auto order = getMemoryOrder(use, statement.extents.size());
    if (llvm::is_contained(order, innermost) && order.front() != innermost)
      return order.front();
  }
  return std::nullopt;
}

std::optional<Schedule> spruce::findSchedule(const Statement &statement,
                                             const DependenceGraph &graph,
                                             const CostModel &costs) {
  SweepOp sweep = statement.sweep;
  llvm::SmallSetVector<unsigned, 4> inward;
  if (!sweep.getOrdered())
    inward.insert_range(getMemoryOrder(statement.store, sweep.getRank()));
  inward.insert_range(llvm::seq(sweep.getRank()));

  using Freedom = DependenceGraph::Freedom;
  std::optional<Schedule> schedule = graph.findSchedule(
      llvm::to_vector(llvm::reverse(inward)),
      sweep.getOrdered() ? Freedom::None : Freedom::PermuteAndReverse);
  if (schedule && sweep.getOrdered())
    schedule->isParallel = schedule->isInnermostParallel = false;
  if (!schedule || !schedule->isParallel)
    return schedule;
  if (auto crossing =
          findCrossing(statement, schedule->loops.back().dimension)) {
    int64_t side = costs.getTileSize();
    if (statement.getSize().value_or(INT64_MAX) >= side * side) {
      schedule->tiledWith = crossing;
      schedule->tileSize = side;
    }
  }
  return schedule;
}
