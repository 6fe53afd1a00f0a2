//===- ScheduleNests.cpp - Order each nest, and mark it for vectors -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SCHEDULENESTS
#include "spruce/Analysis/IterationSpace.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Sizes.h"
#include "spruce/Tuning/CostModel.h"

using namespace mlir;
using namespace spruce;
using Freedom = DependenceGraph::Freedom;

namespace {
struct NestScheduler {
  void reorder();
  void markForVectors();

  using Order = SmallVector<unsigned, 3>;
  SmallVector<double, 3> getCosts(MemoryAnalysis &analysis);
  bool isWorthReordering(ArrayRef<double> cost, unsigned innermost);
  StringRef findObstacle(MemoryAnalysis &analysis, Order &order);

  NestOp nest;
  const ModuleFacts &facts;
  const CostModel &costs;
  PlanChoice choice;
};
} // namespace

/// For each index, what a trip's accesses would cost if it ran innermost. It is
/// infinite for an index that moves none of them, which belongs outermost.
SmallVector<double, 3> NestScheduler::getCosts(MemoryAnalysis &analysis) {
  LoopVariation variation(nest, analysis);
  fir::KindMapping kinds = fir::getKindMapping(nest);
  SmallVector<double, 3> totals(nest.getRank(), 0);
  DenseSet<std::pair<Value, unsigned>> counted;
  for (const Access &access : analysis.getAccesses(nest)) {
    if (!access.address ||
        !counted.insert({access.address, access.isWrite}).second)
      continue;
    Type type = hlfir::getFortranElementType(access.address.getType());
    int64_t bytes = fir::hasDynamicSize(type) ? 1 : estimateSize(type, kinds);
    for (auto [index, total] : llvm::enumerate(totals)) {
      // The slowest subscript that the index moves decides the stride.
      double cost = 0;
      unsigned faster = 0;
      for (const PathStep &step : llvm::reverse(access.path))
        for (const Subscript &subscript : step.subscripts) {
          if (subscript.position)
            if (Variation moves = variation.get(*subscript.position);
                moves.movesWith(index))
              cost = costs.getAccessCost(bytes, moves.slopes[index], faster);
          ++faster;
        }
      // A line that is stored to is fetched, and then written back.
      total += access.isWrite ? 2 * cost : cost;
    }
  }
  std::replace(totals.begin(), totals.end(), 0.0, HUGE_VAL);
  return totals;
}

/// A DO nest keeps its author's order unless its innermost loop clearly gains.
bool NestScheduler::isWorthReordering(ArrayRef<double> cost,
                                      unsigned innermost) {
  auto first = fir::getIntIfConstant(nest.getFirsts().back());
  auto last = fir::getIntIfConstant(nest.getLasts().back());
  return !(first && last &&
           std::abs(*last - *first) < tuning::longestUnrolled) &&
         !llvm::is_contained(cost, HUGE_VAL) &&
         cost[innermost] * tuning::leastInterchangeGain <= cost.back();
}

/// Changes `order` to the nearest legal one, or says why there is none.
StringRef NestScheduler::findObstacle(MemoryAnalysis &analysis, Order &order) {
  if (nest.getAnnotation())
    return "a directive applies to its innermost loop";
  if (isInStrictProcedure(nest) || holds(nest, [&](Operation *op) {
        auto call = dyn_cast<fir::CallOp>(op);
        return call ? !facts.isPureCall(call) : isa<CheckOp>(op);
      }))
    return "a call, a check or a trap could show the order";
  IterationSpace space(nest, analysis);
  std::optional<DependenceGraph> graph =
      space.getGraph(space.getSharedAccesses());
  if (!graph)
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

void NestScheduler::reorder() {
  bool isFree = nest.getUnordered();
  if (nest.getRank() == 1 || !nest.getInits().empty() ||
      (!isFree && choice != PlanChoice::Reordered && !isInnermost(nest)))
    return;
  MemoryAnalysis analysis(facts);
  SmallVector<double, 3> cost = getCosts(analysis);
  Order order = llvm::to_vector<3>(llvm::seq(nest.getRank()));
  if (choice == PlanChoice::Reordered) {
    std::reverse(order.begin(), order.end());
  } else {
    llvm::sort(order, [&](unsigned a, unsigned b) {
      return std::pair(-cost[a], a) < std::pair(-cost[b], b);
    });
    if (!isFree && !isWorthReordering(cost, order.back()))
      return;
  }

  if (StringRef obstacle = isFree ? "" : findObstacle(analysis, order);
      !obstacle.empty())
    return tellDecision(nest.getLoc(),
                        "DO nest is not put in memory order: " + obstacle);
  if (llvm::is_sorted(order) || (!isFree && choice == PlanChoice::Cheapest &&
                                 !isWorthReordering(cost, order.back())))
    return;
  nest.permute(order);
  tellDecision(nest.getLoc(), Twine(isFree ? "DO CONCURRENT" : "DO nest") +
                                  " runs in memory order");
}

/// The promise covers loads, and the stores that move. Any other access voids
/// it, unless LLVM first proves that it can stay in a register.
void NestScheduler::markForVectors() {
  if (!isInnermost(nest))
    return;
  MemoryAnalysis analysis(facts);
  IterationSpace space(nest, analysis, /*fixed=*/nest.getRank() - 1);
  SmallVector<Access, 0> covered;
  for (const Access &access : analysis.getAccesses(nest)) {
    if (access.root.isVolatile)
      return;
    if (!isa<fir::LoadOp, fir::StoreOp>(access.op) || !access.address ||
        !fir::isa_trivial(fir::unwrapRefType(access.address.getType())))
      continue;
    if (Access described = space.describe(access);
        !access.isWrite || described.getVariation())
      covered.push_back(std::move(described));
  }
  std::optional<DependenceGraph> graph = space.getGraph(covered);
  if (!graph || (!graph->empty() && choice != PlanChoice::Flipped))
    return;
  for (const Access &access : covered)
    if (access.isWrite) {
      access.op->setAttr(marks::statement, UnitAttr::get(nest.getContext()));
      nest.setVector(true);
    }
}

static void turnIntoStore(hlfir::AssignOp assign) {
  Type type = fir::dyn_cast_ptrEleTy(assign.getLhs().getType());
  if (!type || !fir::isa_trivial(type) || !getAssignedScalar(assign))
    return;
  CodeBuilder builder(assign);
  auto store = builder.make<fir::StoreOp>(
      builder.convert(type, assign.getRhs()), assign.getLhs());
  // The loop directives IVDEP and VECTOR ALWAYS leave these.
  if (auto groups = assign->getAttrOfType<ArrayAttr>("access_groups"))
    store.setAccessGroupsAttr(groups);
  assign.erase();
}

namespace {
struct ScheduleNests : spruce::impl::ScheduleNestsBase<ScheduleNests> {
  using Base::Base;

  void runOnOperation() override {
    std::optional<PlanChoice> choice = parsePlanChoice(&getContext(), plan);
    if (!choice)
      return signalPassFailure();
    llvm::for_each(collect<hlfir::AssignOp>(getOperation()), turnIntoStore);
    for (auto nest : collect<NestOp>(getOperation())) {
      if (nest.getScheduled() || nest->hasAttr(marks::cold))
        continue;
      NestScheduler scheduler{nest, getAnalysis<ModuleFacts>(),
                              getAnalysis<CostModel>(), *choice};
      scheduler.reorder();
      scheduler.markForVectors();
      nest.setScheduled(true);
    }
  }
};
} // namespace
