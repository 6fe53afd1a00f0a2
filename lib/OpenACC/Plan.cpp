//===- Plan.cpp - Choose the loops that threads share ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../OpenMP/Regions/Effects.h"
#include "Compute.h"
#include "Scalars.h"
#include "spruce/Analysis/IterationSpace.h"
#include "spruce/Flang/Conventions/Names.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using Mode = LoopClauses::Mode;

fir::StoreOp openacc::getIndexStore(fir::DoLoopOp loop) {
  if (loop.getNumIterOperands() != 1 || loop.getFinalValue() ||
      !loop->hasOneUse() || *loop->user_begin() != loop->getNextNode())
    return nullptr;
  auto store = dyn_cast<fir::StoreOp>(loop.getBody()->front());
  return store && store.getValue() == loop.getRegionIterArgs().front() &&
                 store.getValue().getType().isInteger() &&
                 store.getMemref().getDefiningOp<Variable>()
             ? store
             : nullptr;
}

static std::string quote(Variable variable) {
  return "'" + flang::getSourceName(variable.getUniqName()) + "'";
}

/// Whether `assignment` is one of a DO loop's own, to its variable.
static bool stepsLoop(Operation *assignment) {
  Value value = assignment->getOperand(0);
  return isa<fir::StoreOp>(assignment) &&
         (value.getDefiningOp<fir::DoLoopOp>() ||
          (isa<BlockArgument>(value) &&
           isa<fir::DoLoopOp>(assignment->getParentOp())));
}

namespace {
/// Each method that returns a string gives the reason why a loop must run in
/// order, or nothing.
class Planner {
public:
  Planner(const Compute &compute, const ModuleFacts &facts, bool forGPU)
      : compute(compute), data(compute.data), facts(facts),
        effects(data->getParentOfType<ModuleOp>(), facts), forGPU(forGPU) {}

  Plan run() {
    llvm::SetVector<Variable> variables = getOuterVariables(data);
    data->walk([&](Variable inner) {
      if (inner.getMemref().getDefiningOp<fir::AllocaOp>())
        variables.insert(inner);
    });
    for (Variable variable : variables)
      if (isScalar(variable) && isOwn(variable))
        plan.ownScalars.insert(variable);
    if (compute.kind != Compute::Kind::Serial)
      data->walk<WalkOrder::PreOrder>([&](fir::DoLoopOp loop) {
        return tryToShare(loop) ? WalkResult::skip() : WalkResult::advance();
      });
    return std::move(plan);
  }

private:
  ScalarUses getUses(Variable variable, Operation *scope) {
    return {variable, scope, facts, dominance};
  }

  LoopClauses describe(fir::DoLoopOp loop) const {
    if (auto known = compute.loops.find(loop); known != compute.loops.end())
      return known->second;
    bool isFree = compute.kind == Compute::Kind::Kernels && getIndexStore(loop);
    return {isFree ? Mode::Automatic : Mode::Sequential};
  }

  /// A loop's own reductions, and those around it of what it uses. It also
  /// reduces what it uses only in inner loops that do.
  Reductions getReductions(fir::DoLoopOp loop) const {
    Reductions found;
    auto add = [&](const Reductions &list) {
      for (Reduction reduction : list)
        if (!findReduction(found, reduction.variable) &&
            !loop->isAncestor(reduction.variable) &&
            !getUsers(reduction.variable, loop).empty())
          found.push_back(reduction);
    };
    for (auto outer = loop; outer && data->isAncestor(outer);
         outer = outer->getParentOfType<fir::DoLoopOp>())
      add(describe(outer).reductions);
    add(compute.reductions);
    for (fir::DoLoopOp inner : collect<fir::DoLoopOp>(loop))
      for (Reduction reduction : describe(inner).reductions)
        if (llvm::all_of(getUsers(reduction.variable, loop),
                         [&](Operation *user) {
                           return isReducedAt(user, reduction, loop);
                         }))
          add({reduction});
    return found;
  }

  bool isReducedAt(Operation *user, Reduction reduction,
                   fir::DoLoopOp outermost) const {
    for (auto loop = user->getParentOfType<fir::DoLoopOp>(); loop != outermost;
         loop = loop->getParentOfType<fir::DoLoopOp>()) {
      Reductions list = describe(loop).reductions;
      if (const Reduction *item = findReduction(list, reduction.variable))
        return item->op == reduction.op;
    }
    return false;
  }

  /// Whether an outermost LOOP reduces into `variable`, which is then copied.
  bool isReducedWhole(Variable variable) const {
    return llvm::any_of(compute.loops, [&](const auto &entry) {
      for (Operation *op = entry.first; (op = op->getParentOp()) != data;)
        if (compute.loops.contains(op))
          return false;
      return findReduction(getReductions(cast<fir::DoLoopOp>(entry.first)),
                           variable) != nullptr;
    });
  }

  /// Whether nothing but the loads and assignments of its procedure reach it.
  static bool isHidden(Variable variable) {
    Value slot = variable.getMemref();
    return slot.getDefiningOp<fir::AllocaOp>() && isPromotable(slot);
  }

  /// KERNELS copies its scalars, but for DO variables and where no program
  /// could tell.
  bool isOwn(Variable variable) {
    if (compute.copies.contains(variable) || data->isAncestor(variable))
      return true;
    if (compute.listed.contains(variable))
      return false;
    ScalarUses uses = getUses(variable, data);
    if (compute.kind != Compute::Kind::Kernels)
      return !uses.mayChange() || !isReducedWhole(variable);
    if (!uses.assignments.empty() && llvm::all_of(uses.assignments, stepsLoop))
      return true;
    return isHidden(variable) &&
           (!uses.mayChange() || !isReadAfter(variable, data));
  }

  /// Whether something may read what `writer` leaves in `variable`.
  bool isReadAfter(Variable variable, Operation *writer) {
    if (!plan.ownScalars.contains(variable))
      return !isHidden(variable) ||
             !getUses(variable, data->getParentOfType<func::FuncOp>())
                  .findReadsAfter(writer)
                  .empty();
    Block &body = data.getRegion().front();
    Operation *statement = body.findAncestorOpInBlock(*writer);
    return llvm::any_of(
        getUses(variable, data).findReadsAfter(writer), [&](Operation *read) {
          Operation *reader = body.findAncestorOpInBlock(*read);
          return reader == statement ? statement != writer
                                     : statement->isBeforeInBlock(reader);
        });
  }

  std::string planScalar(Variable variable, const LoopClauses &clauses,
                         SharedNest &nest) {
    fir::DoLoopOp loop = nest.loops.front();
    ScalarUses uses = getUses(variable, loop);
    if (!uses.mayChange() || uses.isAtomic)
      return "";
    bool isProved = clauses.mode == Mode::Automatic;
    bool isLive = isReadAfter(variable, loop);
    if (uses.assignments.empty()) {
      if (!isProved && plan.ownScalars.contains(variable) &&
          (clauses.isGang || !isLive))
        nest.scalars.push_back({variable, /*keepsValue=*/true});
      return "";
    }

    ScalarUses::Operations early = uses.findReadsAfter(loop);
    if (isProved ? !early.empty() : isLive && uses.feedsAssignment(early))
      return "an iteration may read the " + quote(variable) + " of another";
    ThreadScalar scalar{variable, /*keepsValue=*/!early.empty()};
    if (isLive) {
      bool isAlways = uses.isAlwaysAssigned(loop.getBody());
      if ((isProved && !isAlways) ||
          getIndexStore(loop).getMemref() == variable.getBase())
        return "the last value of " + quote(variable) + " may be read later";
      scalar.writers = isAlways ? ThreadScalar::Writers::LastTrip
                                : ThreadScalar::Writers::Assigners;
      scalar.assignments.assign(uses.assignments);
    }
    nest.scalars.push_back(scalar);
    return "";
  }

  /// The iterations of a gang loop may all use what is private to a gang.
  std::string planAggregate(Variable variable, SharedNest &nest) {
    fir::DoLoopOp loop = nest.loops.front();
    bool isLocal = data->isAncestor(variable) &&
                   variable.getMemref().getDefiningOp<fir::AllocaOp>();
    if ((!compute.copies.contains(variable) && !isLocal) ||
        llvm::none_of(effects.select(effects.getAccesses(loop.getRegion()),
                                     variable.getBase()),
                      std::mem_fn(&Access::isWrite)))
      return "";
    if (loop->getParentOp() != data || !findObstacleToCopy(variable).empty() ||
        llvm::any_of(getUsers(variable, data), [&](Operation *user) {
          return loop->isBeforeInBlock(
              loop->getBlock()->findAncestorOpInBlock(*user));
        }))
      return "it changes " + quote(variable) +
             ", which is private to the gang and may be used later";
    nest.aggregates.push_back(variable);
    return "";
  }

  /// The accesses to storage that the iterations share.
  openmp::Accesses getSharedAccesses(const SharedNest &nest,
                                     openmp::Accesses &replaced) {
    fir::DoLoopOp loop = nest.loops.front();
    DenseSet<Operation *> copied;
    for (const ThreadScalar &scalar : nest.scalars)
      copied.insert(scalar.variable);
    for (Reduction reduction : nest.reductions)
      copied.insert(reduction.variable);
    llvm::SetVector<Operation *> slots = openmp::getHoistedTemporaries(loop);
    openmp::Accesses shared;
    for (Access &access : effects.getSubscriptedAccesses(loop.getRegion()))
      if (Value local = access.root.allocation;
          !local ||
          !(isDefinedIn(local, loop) || slots.contains(local.getDefiningOp())))
        (access.address && copied.contains(getRoot(access.address)) ? replaced
                                                                    : shared)
            .push_back(std::move(access));
    return shared;
  }

  std::string proveIndependent(const SharedNest &nest) {
    fir::DoLoopOp loop = nest.loops.front();
    if (holds(loop, [&](Operation *op) {
          auto call = dyn_cast<fir::CallOp>(op);
          return call ? !facts.isPureCall(call) : isa<fir::DispatchOp>(op);
        }))
      return "it makes a call that is not PURE";
    openmp::Accesses replaced, accesses = getSharedAccesses(nest, replaced);
    IterationSpace space(loop, effects.getMemory());
    for (Access &access : accesses) {
      if (access.root.isVolatile || openmp::mayOverlapAny(access, replaced))
        return access.describe() + " may change under another name";
      access = space.describe(access);
    }
    for (const Access &write : accesses)
      for (const Access &other : accesses)
        if (write.isWrite &&
            space.getDependence(write, other).kind == Dependence::Kind::Carried)
          return "an iteration may use the part of " + write.describe() +
                 " that another defines";
    return "";
  }

  std::string planLoop(const LoopClauses &clauses, SharedNest &nest) {
    fir::DoLoopOp loop = nest.loops.front();
    nest.reductions = getReductions(loop);
    for (Reduction reduction : nest.reductions)
      if (reduction.isPartial || isOptional(reduction.variable) ||
          !findObstacleToCopy(reduction.variable).empty())
        return "threads cannot have copies of " + quote(reduction.variable) +
               " for its reduction";
    bool isProved = clauses.mode == Mode::Automatic;
    for (Variable variable : getOuterVariables(loop)) {
      std::string reason;
      if (findReduction(nest.reductions, variable))
        continue;
      if (isScalar(variable))
        reason = planScalar(variable, clauses, nest);
      else if (clauses.isGang && !isProved)
        reason = planAggregate(variable, nest);
      if (!reason.empty())
        return reason;
    }
    return isProved ? proveIndependent(nest) : "";
  }

  /// A stack slot is a thread's own only if the thread alone uses it.
  static bool canPrecede(Operation *op, LoopVariation &variation) {
    return op->getNumResults() != 0 &&
           variation.get(op->getResult(0)).canHoist() &&
           llvm::none_of(op->getOperands(), [](Value operand) {
             return operand.getDefiningOp<fir::AllocaOp>();
           });
  }

  /// The loop that is all of the body of `outer`, but for declarations and for
  /// bounds that can be computed ahead.
  static fir::DoLoopOp findInner(fir::DoLoopOp outer,
                                 LoopVariation &variation) {
    auto loops = outer.getBody()->getOps<fir::DoLoopOp>();
    if (!llvm::hasSingleElement(loops) || !getIndexStore(*loops.begin()))
      return nullptr;
    fir::DoLoopOp inner = *loops.begin();
    for (Operation *op = getIndexStore(outer)->getNextNode(); op != inner;
         op = op->getNextNode())
      if (!isa<Variable>(op) && !canPrecede(op, variation))
        return nullptr;
    for (Operation *op = inner->getNextNode(); (op = op->getNextNode());)
      if (!isa<fir::ConvertOp, fir::LoadOp, arith::AddIOp, fir::ResultOp>(op))
        return nullptr;
    return inner;
  }

  static bool leavesScalars(const SharedNest &nest) {
    return llvm::any_of(nest.scalars, [](const ThreadScalar &scalar) {
      return scalar.writers != ThreadScalar::Writers::None;
    });
  }

  void collapse(SharedNest &nest) {
    if (leavesScalars(nest))
      return;
    LoopVariation variation(nest.loops.front(), effects.getMemory());
    while (fir::DoLoopOp inner = findInner(nest.loops.back(), variation)) {
      LoopClauses clauses = describe(inner);
      SharedNest alone{{inner}};
      if (clauses.mode == Mode::Sequential ||
          (!forGPU && !clauses.isCollapsed) ||
          (clauses.mode == Mode::Automatic &&
           !planLoop(clauses, alone).empty()) ||
          !llvm::all_of(clauses.reductions, [&](Reduction reduction) {
            return findReduction(nest.reductions, reduction.variable);
          }))
        break;
      nest.loops.push_back(inner);
    }
    if (!forGPU && nest.loops.size() > 1 &&
        !holds<fir::DoLoopOp>(nest.loops.back()))
      nest.loops.pop_back();
  }

  bool tryToShare(fir::DoLoopOp loop) {
    LoopClauses clauses = describe(loop);
    if (clauses.mode == Mode::Sequential)
      return false;
    SharedNest nest{{loop}};
    if (std::string reason = planLoop(clauses, nest); !reason.empty()) {
      plan.missed.emplace_back(loop.getLoc(), reason);
      return false;
    }
    collapse(nest);
    plan.nests.push_back(std::move(nest));
    return true;
  }

  const Compute &compute;
  omp::TargetDataOp data;
  const ModuleFacts &facts;
  openmp::Effects effects;
  DominanceInfo dominance;
  bool forGPU;
  Plan plan;
};
} // namespace

Plan openacc::planCompute(const Compute &compute, const ModuleFacts &facts,
                          bool forGPU) {
  return Planner(compute, facts, forGPU).run();
}
