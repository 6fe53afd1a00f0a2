//===- DependenceGraph.cpp - What order a nest's iterations need ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/DependenceGraph.h"

using namespace spruce;

bool DependenceGraph::add(Dependence dependence) {
  if (dependence.kind != Dependence::Kind::Carried)
    return false;
  edges.push_back(std::move(dependence));
  return true;
}

static Distance negate(const Distance &distance) {
  auto flip = [](std::optional<int64_t> bound) {
    return bound ? std::optional(-*bound) : std::nullopt;
  };
  return {flip(distance.greatest), flip(distance.least), std::nullopt};
}

/// Makes an edge for each way round, and for each dimension in which the
/// distance may first be other than zero.
void DependenceGraph::addInSourceOrder(Dependence dependence) {
  if (dependence.kind != Dependence::Kind::Carried)
    return;
  Dependence reversed = dependence;
  for (Distance &distance : reversed.distances)
    distance = negate(distance);
  for (Dependence *edge : {&dependence, &reversed})
    for (Distance &distance : edge->distances) {
      int64_t least = distance.least.value_or(0),
              greatest = distance.greatest.value_or(INT64_MAX);
      if (greatest > 0) {
        distance.least = std::max<int64_t>(least, 1);
        edges.push_back(*edge);
      }
      if (least > 0 || greatest < 0)
        break;
      distance = {0, 0, std::nullopt};
    }
}

void DependenceGraph::moveToGuard(Guard &guard, bool isForced) {
  // With constant distances, a test would fail for all but tiny extents.
  auto isUnbounded = [](const Distance &distance) {
    return !distance.least || !distance.greatest;
  };
  llvm::erase_if(edges, [&](const Dependence &edge) {
    if (edge.tests.empty() ||
        (!isForced && llvm::none_of(edge.distances, isUnbounded)))
      return false;
    if (!llvm::is_contained(guard, edge.tests))
      guard.push_back(edge.tests);
    return true;
  });
}

std::optional<Schedule>
DependenceGraph::findSchedule(llvm::ArrayRef<unsigned> preferred,
                              Freedom freedom) const {
  Schedule schedule{{}, /*isParallel=*/empty()};
  auto remaining = llvm::to_vector(preferred);
  auto open = llvm::to_vector(llvm::make_pointer_range(edges));
  auto least = [](const Dependence *edge, Loop loop) {
    const Distance &distance = edge->distances[loop.dimension];
    return loop.backward ? -distance.greatest.value_or(1)
                         : distance.least.value_or(-1);
  };
  // Placing a loop only ever settles edges, so no choice needs undoing.
  auto tryPlace = [&](Loop loop) {
    if ((loop.backward && freedom != Freedom::PermuteAndReverse) ||
        (loop.dimension != remaining.front() && freedom == Freedom::None) ||
        llvm::any_of(open, [&](auto *edge) { return least(edge, loop) < 0; }))
      return false;
    llvm::erase_if(open, [&](auto *edge) { return least(edge, loop) > 0; });
    schedule.loops.push_back(loop);
    return true;
  };
  while (!remaining.empty()) {
    schedule.isInnermostParallel = open.empty();
    auto *placed = llvm::find_if(remaining, [&](unsigned dimension) {
      return tryPlace({dimension, false}) || tryPlace({dimension, true});
    });
    if (placed == remaining.end())
      return std::nullopt;
    remaining.erase(placed);
  }
  return schedule;
}
