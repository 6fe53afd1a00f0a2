//===- PlanGroup.cpp - Choose the statements that share loops -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A group grows one statement at a time, and runs where its last one stands.
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/Walks.h"
#include "spruce/Arrays/Plan/Plan.h"

using namespace mlir;
using namespace spruce;

namespace {
class GroupPlanner {
public:
  GroupPlanner(MemoryAnalysis &analysis, PlanOptions options)
      : analysis(analysis), options(options) {}

  GroupPlan run(SweepOp first);

private:
  SweepOp findNext();
  bool tryAdd(GroupPlan::Member member);
  bool matchExtents(const Statement &next, GroupPlan &conditions);
  void record(const Statement &statement);
  void tryHold(const Statement &statement);

  MemoryAnalysis &analysis;
  PlanOptions options;
  GroupPlan group;
  /// The members' accesses, without repeats.
  SmallVector<StatementAccess, 0> places;
  DependenceGraph graph;
  bool isOneToOne = true;
  size_t unmaskedCount = 0;
};
} // namespace

/// Whether a statement can share its loops without slowing its neighbours.
static bool isFusible(const GroupPlan::Member &member) {
  SweepOp sweep = member.statement.sweep;
  const StatementPlan &plan = member.plan;
  if (!plan.preloads.empty() || !plan.saved.empty() ||
      !plan.conditions.empty() || sweep.getOrdered() ||
      (plan.storage != Storage::InPlace && plan.guard.empty()))
    return false;
  // Fusing a masked statement saves its stored mask, whatever else it does.
  if (sweep.isMasked() || (sweep.getFresh() && !plan.schedule.tiledWith))
    return true;
  return plan.schedule.isParallel && !plan.schedule.tiledWith &&
         !holds<fir::CallOp, LoopLikeOpInterface>(sweep);
}

static auto getAllAccesses(const Statement &statement) {
  return llvm::concat<const StatementAccess>(statement.uses,
                                             ArrayRef(statement.store));
}

/// The next statement, if the group can be put off until then.
SweepOp GroupPlanner::findNext() {
  SmallVector<Access, 0> own(places.begin(), places.end());
  Operation *op = group.members.back().statement.sweep;
  while ((op = op->getNextNode())) {
    if (auto sweep = dyn_cast<SweepOp>(op))
      return sweep;
    // A call may look at the floating-point flags, or never return.
    if (isa<CallOpInterface>(op) || holds<CallOpInterface, SweepOp>(op) ||
        mayConflict(own, analysis.getAccesses(op)))
      break;
  }
  return nullptr;
}

static bool haveOneShape(const Operand &a, const Operand &b, unsigned rank,
                         MemoryAnalysis &analysis) {
  return a.isElementwise && b.isElementwise &&
         llvm::all_of(llvm::seq(rank), [&](unsigned d) {
           return analysis.getExtent(a.variable, d) ==
                  analysis.getExtent(b.variable, d);
         });
}

/// Statements gain from one loop only if they use an array in common. If both
/// use all of it, their extents agree too, which the guard confirms.
bool GroupPlanner::matchExtents(const Statement &next, GroupPlan &conditions) {
  const Statement &first = group.members.front().statement;
  SweepOp firstSweep = first.sweep, nextSweep = next.sweep;
  unsigned rank = first.extents.size();
  if (next.extents.size() != rank)
    return false;

  bool sharesArray = false, sharesShape = false;
  for (const StatementAccess &use : getAllAccesses(next))
    for (const StatementAccess &place : places) {
      if (!use.root.view || use.root.view != place.root.view ||
          !(use.getVariation() & place.getVariation()))
        continue;
      sharesArray = true;
      sharesShape |= haveOneShape(use.operand, place.operand, rank, analysis);
    }

  for (unsigned d = 0; d < rank; ++d) {
    if (first.extents[d] == next.extents[d])
      continue;
    if (!sharesShape || firstSweep.getForall() || nextSweep.getForall() ||
        (first.extents[d] - next.extents[d]).getIfConstant())
      return false;
    conditions.equalExtents.push_back(
        {firstSweep.getExtents()[d], nextSweep.getExtents()[d]});
  }
  return sharesArray;
}

bool GroupPlanner::tryAdd(GroupPlan::Member member) {
  const Statement &next = member.statement;
  SweepOp sweep = next.sweep;
  GroupPlan conditions{{}, {}, group.guard, group.equalExtents, {}};
  bool isFirst = group.members.empty();
  if (!isFusible(member) || places.size() > tuning::maxFusedPlaces ||
      (!sweep.isMasked() && unmaskedCount == tuning::maxFusedStatements) ||
      (!isFirst && !matchExtents(next, conditions)))
    return false;

  DependenceGraph extended;
  if (!sweep.getFresh())
    for (const StatementAccess &use : next.uses)
      extended.add(getDependence(use, next.store, next.extents,
                                 next.isOneToOne || !use.inMask));
  for (const StatementAccess &use : getAllAccesses(next))
    for (const StatementAccess &place : places)
      if (use.isWrite || place.isWrite)
        extended.add(getDependence(place, use, next.extents,
                                   isOneToOne && next.isOneToOne));
  extended.moveToGuard(conditions.guard);
  bool carries = !extended.empty();
  extended.include(graph);

  // A carried dependence costs the vector loop, which only a mask outweighs.
  const Statement &first = isFirst ? next : group.members.front().statement;
  std::optional<Schedule> schedule =
      findSchedule(first, extended, options.costs);
  if (!schedule ||
      (options.keepsParallel && !isFirst && !schedule->isParallel) ||
      (carries && !sweep.isMasked()) ||
      conditions.guard.size() > tuning::maxGuardClauses)
    return false;
  if (!isFirst && member.plan.schedule.isParallel && schedule->isParallel &&
      member.plan.schedule.loops.back().dimension !=
          schedule->loops.back().dimension)
    return false;

  group.schedule = *schedule;
  group.guard = std::move(conditions.guard);
  group.equalExtents = std::move(conditions.equalExtents);
  graph = std::move(extended);
  record(next);
  group.members.push_back(std::move(member));
  return true;
}

/// Whether all that is known of one access holds for the other. The same place
/// is not enough: a view may use a short section at only some of the indices.
static bool areAlike(const StatementAccess &a, const StatementAccess &b,
                     unsigned rank, MemoryAnalysis &analysis) {
  if (a.isWrite != b.isWrite || !a.hasSamePlaceAs(b))
    return false;
  for (auto [aStep, bStep] : llvm::zip(a.path, b.path))
    for (auto [x, y] : llvm::zip(aStep.subscripts, bStep.subscripts))
      if (x.least != y.least || x.greatest != y.greatest)
        return false;
  return a.operand.variable == b.operand.variable ||
         haveOneShape(a.operand, b.operand, rank, analysis);
}

void GroupPlanner::record(const Statement &statement) {
  SweepOp sweep = statement.sweep;
  isOneToOne &= statement.isOneToOne;
  unmaskedCount += !sweep.isMasked();
  for (const StatementAccess &access : getAllAccesses(statement))
    if (llvm::none_of(places, [&](const StatementAccess &place) {
          return areAlike(place, access, statement.extents.size(), analysis);
        }))
      places.push_back(access);
}

/// Whether every use of the contents of `variable` is one of `elements`.
static bool isConfinedTo(Value variable, const DenseSet<Value> &elements) {
  if (elements.contains(variable))
    return true;
  return llvm::all_of(variable.getUsers(), [&](Operation *user) {
    if (isa<fir::BoxDimsOp, fir::FreeMemOp>(user))
      return true;
    return isa<hlfir::DeclareOp, hlfir::DesignateOp>(user) &&
           llvm::all_of(user->getResults(), [&](Value result) {
             return isConfinedTo(result, elements);
           });
  });
}

static bool isOrdinaryLocal(const Root &root) {
  return root.allocation && !root.isTarget && !root.isCaptured && !root.bytes &&
         isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(
             root.allocation.getDefiningOp());
}

/// An element can stay in a scalar if it is only ever loaded and stored under
/// one name. That pays if the array can then go, which needs each iteration to
/// write it first. It also pays under a mask, since processors stall on a load
/// that follows a masked store.
void GroupPlanner::tryHold(const Statement &statement) {
  const StatementAccess &store = statement.store;
  SweepOp sweep = statement.sweep;
  if (!fir::isa_trivial(fir::unwrapRefType(store.address.getType())) ||
      llvm::any_of(group.held, [&](const GroupPlan::Held &held) {
        return held.addresses.contains(store.address);
      }))
    return;
  GroupPlan::Held held{
      store, {}, !sweep.isMasked() && isOrdinaryLocal(store.root)};
  for (const GroupPlan::Member &member : group.members)
    for (const StatementAccess &access : getAllAccesses(member.statement)) {
      if (!mayOverlap(access, store))
        continue;
      if (!access.hasSamePlaceAs(store) ||
          !isa<fir::LoadOp, YieldOp>(access.op) ||
          access.operand.variable == access.address)
        return;
      held.isContracted &= !held.addresses.empty() || &access == &store;
      held.addresses.insert(access.address);
    }
  held.isContracted =
      held.isContracted && isConfinedTo(store.root.allocation, held.addresses);
  // Masked-off indices of a FORALL need not name an element at all.
  if (held.isContracted ||
      (sweep.isMasked() && !sweep.getForall() && store.operand.isElementwise &&
       group.schedule.isParallel))
    group.held.push_back(std::move(held));
}

GroupPlan GroupPlanner::run(SweepOp first) {
  auto planAlone = [&](SweepOp sweep) {
    Statement statement(sweep, analysis);
    StatementPlan plan = planStatement(statement, analysis, options);
    return GroupPlan::Member{std::move(statement), std::move(plan)};
  };
  GroupPlan::Member leader = planAlone(first);
  if (options.isShared || !tryAdd(leader))
    return {{std::move(leader)}, {}, {}, {}, {}};
  for (SweepOp next = findNext(); next && tryAdd(planAlone(next));)
    next = findNext();

  if (group.members.size() > 1)
    for (const GroupPlan::Member &member : group.members)
      tryHold(member.statement);
  return std::move(group);
}

GroupPlan spruce::planGroup(SweepOp first, MemoryAnalysis &analysis,
                            PlanOptions options) {
  return GroupPlanner(analysis, options).run(first);
}
