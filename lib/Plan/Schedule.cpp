//===- Schedule.cpp - The order and direction of loops --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Plan/Plan.h"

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
  constexpr int64_t smallestTiled = 1024;
  if (statement.getSize().value_or(smallestTiled) < smallestTiled)
    return std::nullopt;
  for (const Access &use : statement.uses) {
    auto order = getMemoryOrder(use, statement.extents.size());
    if (llvm::is_contained(order, innermost) && order.front() != innermost)
      return order.front();
  }
  return std::nullopt;
}

std::optional<Schedule>
spruce::findSchedule(const Statement &statement,
                     llvm::ArrayRef<Dependence> dependences) {
  SweepOp sweep = statement.sweep;
  unsigned rank = sweep.getRank();
  llvm::SmallSetVector<unsigned, 4> inward;
  if (!sweep.getOrdered())
    inward.insert_range(getMemoryOrder(statement.store, rank));
  inward.insert_range(llvm::seq(rank));
  auto remaining = llvm::to_vector(llvm::reverse(inward));

  Schedule schedule;
  auto open = llvm::to_vector(llvm::make_pointer_range(dependences));
  auto least = [](const Dependence *dependence, Loop loop) {
    const Distance &distance = dependence->distances[loop.dimension];
    if (!loop.backward)
      return distance.least.value_or(-1);
    return -distance.greatest.value_or(1);
  };
  // Placing a loop only ever settles dependences, so no choice needs undoing.
  auto tryPlace = [&](Loop loop) {
    bool isNatural = !loop.backward && loop.dimension == remaining.front();
    if ((sweep.getOrdered() && !isNatural) ||
        llvm::any_of(open, [&](auto *each) { return least(each, loop) < 0; }))
      return false;
    llvm::erase_if(open, [&](auto *each) { return least(each, loop) > 0; });
    schedule.loops.push_back(loop);
    return true;
  };
  while (!remaining.empty()) {
    schedule.isInnermostParallel = open.empty() && !sweep.getOrdered();
    auto *placed = llvm::find_if(remaining, [&](unsigned dimension) {
      return tryPlace({dimension, false}) || tryPlace({dimension, true});
    });
    if (placed == remaining.end())
      return std::nullopt;
    remaining.erase(placed);
  }

  schedule.isParallel = dependences.empty() && !sweep.getOrdered();
  if (schedule.isParallel)
    schedule.tiledWith =
        findCrossing(statement, schedule.loops.back().dimension);
  return schedule;
}
