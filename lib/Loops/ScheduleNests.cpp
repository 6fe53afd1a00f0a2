//===- ScheduleNests.cpp - Order each nest, and mark it for vectors -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SCHEDULENESTS
#include "Orders.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/Guards.h"

using namespace mlir;
using namespace spruce;
using Freedom = DependenceGraph::Freedom;

namespace {
struct NestScheduler {
  void reorder();
  void markForVectors();

  using Order = SmallVector<unsigned, 3>;

  bool isWorthReordering(ArrayRef<double> cost, unsigned innermost);
  StringRef findObstacle(IterationSpace &space, Order &order,
                         IterationSpace::Pairs &apart);

  void runOnlyIf(CodeBuilder &builder, Value condition);
  bool tryGuarding(IterationSpace &space, ArrayRef<Access> accesses,
                   MemoryAnalysis &analysis);

  NestOp nest;
  const ModuleFacts &facts;
  const CostModel &costs;
  PlanChoice choice;
};
} // namespace

/// A DO nest keeps its author's order unless its innermost loop clearly gains.
bool NestScheduler::isWorthReordering(ArrayRef<double> cost,
                                      unsigned innermost) {
  return !isUnrolled(nest, nest.getRank() - 1) &&
         !llvm::is_contained(cost, HUGE_VAL) &&
         cost[innermost] * tuning::leastInterchangeGain <= cost.back();
}

/// Changes `order` to the nearest legal one, or says why there is none.
StringRef NestScheduler::findObstacle(IterationSpace &space, Order &order,
                                      IterationSpace::Pairs &apart) {
  if (StringRef obstacle = findObstacleToReordering(nest, facts);
      !obstacle.empty())
    return obstacle;
  std::optional<DependenceGraph> graph =
      space.getGraph(space.getSharedAccesses(), &apart);
  if (!graph || apart.size() > tuning::maxGuardClauses)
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
      return;
  }

  IterationSpace space(nest, analysis);
  IterationSpace::Pairs apart;
  if (StringRef obstacle = isFree ? "" : findObstacle(space, order, apart);
      !obstacle.empty())
    return tellMissed(nest.getLoc(),
                      "DO nest is not put in memory order: " + obstacle);
  if (llvm::is_sorted(order) || (!isFree && choice == PlanChoice::Cheapest &&
                                 !isWorthReordering(cost, order.back())))
    return;
  if (!apart.empty()) {
    CodeBuilder builder(nest);
    runOnlyIf(builder, emitApart(builder, space, apart));
  }
  nest.permute(order);
  tellDecision(nest.getLoc(), Twine(isFree ? "DO CONCURRENT" : "DO nest") +
                                  " runs in memory order");
}

static bool canHoist(const LinearForm &form, LoopVariation &variation) {
  return llvm::all_of(form.getTerms(), [&](const LinearForm::Term &term) {
    const Symbol &symbol = *term.first;
    if (symbol.value)
      return variation.get(symbol.value).canHoist();
    return !symbol.operands.empty() &&
           llvm::all_of(symbol.operands, [&](const LinearForm &operand) {
             return canHoist(operand, variation);
           });
  });
}

/// Keeps a copy of the nest as it is, for where `condition` fails.
void NestScheduler::runOnlyIf(CodeBuilder &builder, Value condition) {
  auto test = builder.make<fir::IfOp>(condition, /*withElseRegion=*/true);
  builder.setInsertionPointToStart(&test.getElseRegion().front());
  markCold(builder.clone(*nest));
  nest->moveBefore(test.getThenRegion().front().getTerminator());
}

/// Has the nest run only where a test finds `accesses` in separate ranges.
bool NestScheduler::tryGuarding(IterationSpace &space,
                                ArrayRef<Access> accesses,
                                MemoryAnalysis &analysis) {
  std::optional<Guard> guard = space.findGuard(accesses);
  if (!guard || guard->size() > tuning::maxGuardClauses ||
      !nest.getInits().empty() || holds<CheckOp>(nest))
    return false;
  LoopVariation variation(nest, analysis);
  for (auto &clause : *guard) {
    llvm::erase_if(clause, [&](const RuntimeTest &test) {
      return !canHoist(test.gap, variation);
    });
    if (clause.empty())
      return false;
  }
  CodeBuilder builder(nest);
  TripPreview ahead(builder, variation);
  runOnlyIf(builder, emitGuard(builder, *guard, &ahead));
  tellDecision(nest.getLoc(),
               "loop has a version for sections that do not meet");
  return true;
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
  if (!graph || (!graph->empty() && choice != PlanChoice::Flipped &&
                 !tryGuarding(space, covered, analysis)))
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

static void unrollIfTiny(NestOp nest) {
  auto first = fir::getIntIfConstant(nest.getFirsts()[0]);
  auto last = fir::getIntIfConstant(nest.getLasts()[0]);
  if (nest.getRank() != 1 || !first || !last || *last < *first ||
      uint64_t(*last) - *first >= tuning::maxOwnUnrolledTrips ||
      fir::getIntIfConstant(nest.getSteps()[0]) != 1 || nest.getAnnotation() ||
      !isa<NestOp>(nest->getParentOp()) || !isInnermost(nest) ||
      countOperations(nest) * (*last - *first + 1) > tuning::maxOwnUnrolledSize)
    return;
  // The marks speak of this nest, and not of the one around it.
  nest.walk([](Operation *store) { store->removeAttr(marks::statement); });
  CodeBuilder builder(nest);
  Values state = nest.getInits();
  for (int64_t trip = 0; trip <= *last - *first; ++trip) {
    IRMapping copies;
    Value index = nest.getIndices()[0];
    copies.map(index, builder.integer(index.getType(), *first + trip));
    copies.map(nest.getState(), state);
    for (Operation &op : nest.getBody()->without_terminator())
      builder.clone(op, copies);
    state = llvm::map_to_vector<4>(
        nest.getBody()->back().getOperands(),
        [&](Value next) { return copies.lookupOrDefault(next); });
  }
  nest.replaceAllUsesWith(state);
  nest.erase();
}

namespace {
struct ScheduleNests : spruce::impl::ScheduleNestsBase<ScheduleNests> {
  using Base::Base;

  void runOnOperation() override {
    std::optional<PlanChoice> choice = parsePlanChoice(&getContext(), plan);
    if (!choice)
      return signalPassFailure();
    llvm::for_each(collect<hlfir::AssignOp>(getOperation()), turnIntoStore);
    if (choice != PlanChoice::Reordered)
      llvm::for_each(collect<NestOp>(getOperation()), unrollIfTiny);
    DenseSet<Operation *> replaced;
    auto innerFirst = collect<NestOp>(getOperation());
    for (NestOp nest : llvm::reverse(innerFirst))
      if (!replaced.contains(nest) &&
          trySinking(nest, getAnalysis<ModuleFacts>(), getAnalysis<CostModel>(),
                     choice == PlanChoice::Reordered))
        replaced.insert_range(collect<NestOp>(nest));
    for (auto nest : collect<NestOp>(getOperation())) {
      if (nest.getScheduled() || nest->hasAttr(marks::cold))
        continue;
      NestScheduler scheduler{nest, getAnalysis<ModuleFacts>(),
                              getAnalysis<CostModel>(), *choice};
      scheduler.reorder();
      if (!tryJoiningColumns(nest, getAnalysis<ModuleFacts>()))
        scheduler.markForVectors();
      nest.setScheduled(true);
    }
  }
};
} // namespace
