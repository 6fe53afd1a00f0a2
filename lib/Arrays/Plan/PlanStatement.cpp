//===- PlanStatement.cpp - Choose the storage for one statement -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mirrors.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"

using namespace spruce;

namespace {
class StatementPlanner {
public:
  StatementPlanner(const Statement &statement, MemoryAnalysis &analysis,
                   PlanOptions options)
      : statement(statement), sweep(statement.sweep), analysis(analysis),
        options(options) {}

  StatementPlan run();

private:
  bool canPreload(const StatementAccess &use);
  void findDependences();
  bool tryMove();
  bool tryInPlace();
  bool tryEitherDirection();
  void addGuard();
  bool tryWindow();
  bool assumeUsualBounds();
  bool saveOperands();
  bool tryExchange();

  const Statement &statement;
  SweepOp sweep;
  MemoryAnalysis &analysis;
  PlanOptions options;
  /// From each use to the store, which must come after it.
  DependenceGraph graph;
  /// The use of each edge.
  llvm::SmallVector<const StatementAccess *> sources;
  StatementPlan plan;
};
} // namespace

bool StatementPlanner::canPreload(const StatementAccess &use) {
  if (use.isWrite || !use.address || use.operand.variable != use.address ||
      !statement.isOneToOne)
    return false;
  Entity scalar(use.address);
  return scalar.isScalar() && !mlir::isa<fir::BaseBoxType>(scalar.getType()) &&
         analysis.getFacts().isPlain(scalar.getFortranElementType());
}

void StatementPlanner::findDependences() {
  if (sweep.getFresh())
    return;
  for (const StatementAccess &use : statement.uses) {
    Dependence dependence =
        getDependence(use, statement.store, statement.extents,
                      statement.isOneToOne || !use.inMask);
    if (dependence.kind != Dependence::Kind::Carried)
      continue;
    if (canPreload(use)) {
      if (!llvm::is_contained(plan.preloads, use.address))
        plan.preloads.push_back(use.address);
      continue;
    }
    plan.storesAddresses |= use.inMask || use.inAddress;
    graph.add(std::move(dependence));
    sources.push_back(&use);
  }
}

bool StatementPlanner::tryMove() {
  if (!statement.copiedVariable || options.isShared || sweep.getForall() ||
      !isContiguous(statement.copiedVariable) ||
      !isContiguous(statement.store.operand.variable))
    return false;
  // A view can take the first elements of each column, and leave a gap.
  for (unsigned d = 0; d + 1 < sweep.getRank(); ++d)
    for (mlir::Value variable :
         {statement.copiedVariable, statement.store.operand.variable})
      if (analysis.getExtent(variable, d) != statement.extents[d])
        return false;
  plan.storage = Storage::Move;
  return true;
}

bool StatementPlanner::tryInPlace() {
  std::optional<Schedule> schedule =
      findSchedule(statement, graph, options.costs);
  if (!schedule)
    return false;
  plan.schedule = *schedule;
  if (options.choice == PlanChoice::Flipped && !graph.empty())
    for (Loop &loop : plan.schedule.loops)
      loop.backward = !loop.backward;
  return true;
}

/// Succeeds if all dependences are one and the same shift of unknown sign.
bool StatementPlanner::tryEitherDirection() {
  auto isShift = [](const Distance &distance) { return !distance.isZero(); };
  const auto &distances = graph.getEdges().front().distances;
  unsigned dimension = llvm::find_if(distances, isShift) - distances.begin();
  if (dimension == distances.size())
    return false;
  const std::optional<LinearForm> &shift = distances[dimension].symbolic;
  if (!shift || sweep.getOrdered() ||
      !llvm::all_of(graph.getEdges(), [&](const Dependence &dependence) {
        return llvm::count_if(dependence.distances, isShift) == 1 &&
               dependence.distances[dimension].symbolic == shift &&
               isShift(dependence.distances[dimension]);
      }))
    return false;
  plan.storage = Storage::EitherDirection;
  plan.dimension = dimension;
  plan.distance = *shift;
  plan.schedule = *findSchedule(statement, {}, options.costs);
  // If the sides turn out to be apart, as halos are, the leading dimensions can
  // run as one.
  if (dimension != plan.schedule.loops.back().dimension)
    addGuard();
  return true;
}

void StatementPlanner::addGuard() {
  Guard guard;
  DependenceGraph untested = graph;
  untested.moveToGuard(guard, /*isForced=*/options.choice == PlanChoice::Guard);
  std::optional<Schedule> schedule =
      findSchedule(statement, untested, options.costs);
  if (schedule && guard.size() <= tuning::maxGuardClauses) {
    plan.guard = std::move(guard);
    plan.schedule = *schedule;
  }
}

/// A slice is stored only after the next one has been computed. So no use may
/// reach back further than one slice along the last dimension.
bool StatementPlanner::tryWindow() {
  if (plan.storesAddresses)
    return false;
  bool isForced = options.choice == PlanChoice::Window;
  int64_t slice =
      sweep.getRank() == 1 && !isForced ? tuning::thinnestVectorSlice : 1;
  for (const Dependence &dependence : graph.getEdges()) {
    std::optional<int64_t> least = dependence.distances.back().least;
    if (!least || -*least > tuning::thickestSlice)
      return false;
    slice = std::max(slice, -*least);
  }
  std::optional<int64_t> extent = statement.extents.back().getIfConstant();
  if (!isForced && extent && *extent <= 2 * slice)
    return false;
  plan.storage = Storage::Window;
  plan.slice = slice;
  plan.isBanded = llvm::all_of(graph.getEdges(), [&](const Dependence &edge) {
    return edge.distances.back().greatest.value_or(INT64_MAX) <= slice;
  });
  return true;
}

/// Between `a(:n-1)` and `a(2:)` the distance hangs on a lower bound. This
/// takes such bounds to be one, as a condition. Returns whether there are any.
bool StatementPlanner::assumeUsualBounds() {
  DependenceGraph narrowed;
  for (Dependence edge : graph.getEdges()) {
    for (Distance &distance : edge.distances) {
      if (!distance.symbolic || distance.symbolic->getIfConstant() ||
          !llvm::all_of(distance.symbolic->getTerms(), [](auto term) {
            return term.first->kind == Symbol::Kind::LowerBound;
          }))
        continue;
      int64_t usual = distance.symbolic->getConstantTerm();
      for (auto [bound, factor] : distance.symbolic->getTerms())
        usual += factor;
      requireZero(*distance.symbolic - usual, plan.conditions);
      distance = {usual, usual, std::nullopt};
    }
    narrowed.add(std::move(edge));
  }
  graph = std::move(narrowed);
  return !plan.conditions.empty();
}

/// Whether `value` is computed unconditionally, by operations that can be
/// repeated ahead of `sweep`.
static bool canRepeatAhead(mlir::Value value, SweepOp sweep) {
  mlir::Operation *op = value.getDefiningOp();
  if (!op || !sweep->isAncestor(op))
    return true;
  return op->getParentOp() == sweep && op->getNumRegions() == 0 &&
         (mlir::isa<fir::LoadOp>(op) || mlir::isMemoryEffectFree(op)) &&
         llvm::all_of(op->getOperands(), [&](mlir::Value operand) {
           return canRepeatAhead(operand, sweep);
         });
}

/// Drops the edges of the uses that stay in one row, column or plane of the
/// left side. Returns whether there are any.
bool StatementPlanner::saveOperands() {
  if (sweep.isMasked() || sweep.getOrdered() || holds<CheckOp>(sweep))
    return false;
  unsigned all = (1U << sweep.getRank()) - 1;
  DependenceGraph rest;
  llvm::SmallVector<const StatementAccess *> others;
  for (auto [use, edge] : llvm::zip(sources, graph.getEdges())) {
    mlir::Value address = use->address;
    unsigned varies = use->getVariation();
    if (use->isWrite || use->inAddress || varies >= all ||
        use->root.view != statement.store.root.view ||
        !(use->operand.variable || mlir::isa<fir::LoadOp>(use->op)) ||
        !address.getDefiningOp<hlfir::DesignateOp>() ||
        !isDefinedIn(address, sweep) || use->op->getParentOp() != sweep ||
        mlir::isa<fir::BaseBoxType>(address.getType()) ||
        Entity(address).isArray() || !canRepeatAhead(address, sweep)) {
      rest.add(edge);
      others.push_back(use);
    } else if (llvm::none_of(plan.saved, [&](const StatementPlan::Saved &each) {
                 return each.address == address;
               })) {
      plan.saved.push_back({address, varies});
    }
  }
  graph = std::move(rest);
  sources = std::move(others);
  return !plan.saved.empty();
}

/// Succeeds if elements use only one another, in small sets.
bool StatementPlanner::tryExchange() {
  if (sweep.getOrdered())
    return false;
  DependenceGraph aliases;
  llvm::SmallVector<const StatementAccess *> uses;
  llvm::SmallSetVector<unsigned, 2> crossed;
  for (auto [use, edge] : llvm::zip(sources, graph.getEdges())) {
    if (use->isWrite || use->inAddress)
      return false;
    if (use->root.view != statement.store.root.view) {
      aliases.add(edge);
      continue;
    }
    uses.push_back(use);
    for (auto [d, distance] : llvm::enumerate(edge.distances))
      if (!distance.isZero())
        crossed.insert(d);
  }
  Guard apart;
  aliases.moveToGuard(apart, /*isForced=*/true);
  if (uses.empty() || !aliases.empty() ||
      apart.size() > tuning::maxGuardClauses)
    return false;

  int64_t size = 1, tooMany = tuning::maxHeldTogether + 1;
  for (unsigned d : crossed)
    size = std::min(
        size * std::clamp<int64_t>(
                   statement.extents[d].getIfConstant().value_or(tooMany), 1,
                   tooMany),
        tooMany);
  if (size < tooMany) {
    plan.storage = Storage::Together;
    plan.dimensions = crossed.takeVector();
  } else if (findMirror(statement, uses, plan)) {
    plan.storage = Storage::Mirrored;
    plan.rows = options.costs.getCrossingLength();
    // What only may be a mirror image may as well be another part of the array.
    if (!plan.exchanges.empty())
      addGuard();
  } else {
    return false;
  }
  plan.exchanges.append(apart);
  return true;
}

StatementPlan StatementPlanner::run() {
  findDependences();
  PlanChoice choice = sweep.getFresh() ? PlanChoice::Cheapest : options.choice;
  if (!graph.empty())
    plan.reason = graph.getEdges().front().reason;
  else if (choice == PlanChoice::Temporary || choice == PlanChoice::Window)
    plan.reason = "the plan is forced";

  auto withTemporary = [&] {
    plan.storage = Storage::Temporary;
    if (plan.guard.empty()) {
      plan.saved.clear();
      plan.conditions.clear();
    }
    return plan;
  };
  if (choice == PlanChoice::Temporary || (options.isShared && !graph.empty()))
    return withTemporary();
  if (choice == PlanChoice::Window && !options.isShared && tryWindow())
    return plan;
  if (choice == PlanChoice::Guard)
    addGuard();
  if (!plan.guard.empty())
    return withTemporary();

  if (!graph.empty() && choice != PlanChoice::Flipped && tryMove())
    return plan;
  if (tryInPlace() || tryEitherDirection())
    return plan;
  if (statement.getSize().value_or(INT64_MAX) <= tuning::registerBufferSize)
    return withTemporary();
  if ((assumeUsualBounds() && tryInPlace()) ||
      (saveOperands() && (tryInPlace() || tryEitherDirection())) ||
      tryExchange())
    return plan;
  addGuard();
  return tryWindow() ? plan : withTemporary();
}

StatementPlan spruce::planStatement(const Statement &statement,
                                    MemoryAnalysis &analysis,
                                    PlanOptions options) {
  return StatementPlanner(statement, analysis, options).run();
}

static std::string describeInPlace(const Schedule &schedule) {
  std::string text = "assigned in place";
  for (const Loop &loop : llvm::reverse(schedule.loops))
    if (loop.backward)
      text +=
          ", backward along dimension " + std::to_string(loop.dimension + 1);
  if (unsigned innermost = schedule.loops.back().dimension)
    text += ", with dimension " + std::to_string(innermost + 1) + " innermost";
  if (schedule.tiledWith)
    text += ", in tiles";
  return text;
}

std::string StatementPlan::describe() const {
  std::string text;
  if (!guard.empty())
    text = describeInPlace(schedule) + " if a run-time test allows, else ";
  switch (storage) {
  case Storage::InPlace:
    text += describeInPlace(schedule);
    break;
  case Storage::EitherDirection:
    text += "assigned in place, in a direction that a run-time test picks";
    break;
  case Storage::Move:
    text += "assigned in place by memmove";
    break;
  case Storage::Mirrored:
    text += "assigned in place, each element with its mirror image";
    break;
  case Storage::Together:
    text += "assigned in place, a few elements at a time";
    break;
  case Storage::Window:
    text += "assigned through a rolling window";
    break;
  case Storage::Temporary:
    text += "assigned through a temporary";
    break;
  }
  if (!conditions.empty() || !exchanges.empty())
    text += ", if a run-time test allows";
  if (!saved.empty())
    text += ", after copying a slice that it overwrites";
  if (!preloads.empty())
    text += ", after copying a scalar that it overwrites";
  return reason.empty() ? text : text + ": " + reason;
}
