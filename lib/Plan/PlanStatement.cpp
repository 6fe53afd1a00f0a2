//===- PlanStatement.cpp - Choose the storage for one statement -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "spruce/Plan/Plan.h"

using namespace spruce;

/// A buffer this small ends up in registers, and beats any test or window.
static constexpr int64_t registerBufferSize = 16;
/// A window on a vector moves in steps long enough for vector loops.
static constexpr int64_t vectorSlice = 256;
static constexpr int64_t thickestSlice = 4096;

bool spruce::isWorthTesting(const Dependence &dependence) {
  return !dependence.tests.empty() &&
         llvm::any_of(dependence.distances, [](const Distance &distance) {
           return !distance.least || !distance.greatest;
         });
}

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

  const Statement &statement;
  SweepOp sweep;
  MemoryAnalysis &analysis;
  PlanOptions options;
  /// From each use to the store, which must come after it.
  llvm::SmallVector<Dependence, 0> carried;
  StatementPlan plan;
};
} // namespace

bool StatementPlanner::canPreload(const StatementAccess &use) {
  if (use.isWrite || !use.address || use.operand.variable != use.address ||
      !statement.isOneToOne)
    return false;
  hlfir::Entity scalar(use.address);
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
    carried.push_back(std::move(dependence));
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
  std::optional<Schedule> schedule = findSchedule(statement, carried);
  if (!schedule)
    return false;
  plan.schedule = *schedule;
  if (options.choice == PlanChoice::Flipped && !carried.empty())
    for (Loop &loop : plan.schedule.loops)
      loop.backward = !loop.backward;
  return true;
}

/// Succeeds if all dependences are one and the same shift of unknown sign.
bool StatementPlanner::tryEitherDirection() {
  auto isShift = [](const Distance &distance) { return !distance.isZero(); };
  const auto &distances = carried.front().distances;
  unsigned dimension = llvm::find_if(distances, isShift) - distances.begin();
  const std::optional<LinearForm> &shift = distances[dimension].symbolic;
  if (!shift || sweep.getOrdered() ||
      !llvm::all_of(carried, [&](const Dependence &dependence) {
        return llvm::count_if(dependence.distances, isShift) == 1 &&
               dependence.distances[dimension].symbolic == shift &&
               isShift(dependence.distances[dimension]);
      }))
    return false;
  plan.storage = Storage::EitherDirection;
  plan.dimension = dimension;
  plan.distance = *shift;
  plan.schedule = *findSchedule(statement, {});
  // Halos lie apart, and only then can the leading dimensions run as one.
  if (dimension != plan.schedule.loops.back().dimension)
    addGuard();
  return true;
}

void StatementPlanner::addGuard() {
  Guard guard;
  llvm::SmallVector<Dependence, 0> untested;
  for (const Dependence &dependence : carried) {
    bool isForced =
        options.choice == PlanChoice::Guard && !dependence.tests.empty();
    if (!isForced && !isWorthTesting(dependence))
      untested.push_back(dependence);
    else if (!llvm::is_contained(guard, dependence.tests))
      guard.push_back(dependence.tests);
  }
  std::optional<Schedule> schedule = findSchedule(statement, untested);
  if (schedule && guard.size() <= maxGuardClauses) {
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
  int64_t slice = sweep.getRank() == 1 && !isForced ? vectorSlice : 1;
  for (const Dependence &dependence : carried) {
    std::optional<int64_t> least = dependence.distances.back().least;
    if (!least || -*least > thickestSlice)
      return false;
    slice = std::max(slice, -*least);
  }
  std::optional<int64_t> extent = statement.extents.back().getIfConstant();
  if (!isForced && extent && *extent <= 2 * slice)
    return false;
  plan.storage = Storage::Window;
  plan.slice = slice;
  return true;
}

StatementPlan StatementPlanner::run() {
  findDependences();
  PlanChoice choice = sweep.getFresh() ? PlanChoice::Cheapest : options.choice;
  if (!carried.empty())
    plan.reason = carried.front().reason;
  else if (choice == PlanChoice::Temporary || choice == PlanChoice::Window)
    plan.reason = "the plan is forced";

  auto withTemporary = [&] {
    plan.storage = Storage::Temporary;
    return plan;
  };
  if (choice == PlanChoice::Temporary || (options.isShared && !carried.empty()))
    return withTemporary();
  if (choice == PlanChoice::Window && !options.isShared && tryWindow())
    return plan;
  if (choice == PlanChoice::Guard)
    addGuard();
  if (!plan.guard.empty())
    return withTemporary();

  if (!carried.empty() && choice != PlanChoice::Flipped && tryMove())
    return plan;
  if (tryInPlace() || tryEitherDirection())
    return plan;
  if (statement.getSize().value_or(INT64_MAX) <= registerBufferSize)
    return withTemporary();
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
  case Storage::Window:
    text += "assigned through a rolling window";
    break;
  case Storage::Temporary:
    text += "assigned through a temporary";
    break;
  }
  if (!preloads.empty())
    text += ", after copying a scalar that it overwrites";
  return reason.empty() ? text : text + ": " + reason;
}
