//===- ExpandTaskloops.cpp - Turn TASKLOOP into a loop that makes tasks ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_EXPANDTASKLOOPS
#include "../Regions/LoopNests.h"
#include "Items.h"
#include "Loops.h"
#include "spruce/Reductions/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// Without GRAINSIZE or NUM_TASKS. This is libomp's number.
constexpr int64_t tasksPerThread = 10;

void openmp::makeLinear(omp::TaskloopOp loop, StringRef name, Value step) {
  auto nest = cast<omp::LoopNestOp>(loop.getWrappedLoop());
  for (auto [original, parameter] :
       llvm::zip(loop.getPrivateVars(), getClauses(loop).getPrivateBlockArgs()))
    for (Operation *user : parameter.getUsers()) {
      auto copy = dyn_cast<hlfir::DeclareOp>(user);
      if (!copy || copy.getUniqName() != name)
        continue;
      CodeBuilder builder(loop);
      Value start = builder.toWord(builder.load(getData(builder, original)));
      builder.setInsertionPointAfter(copy);
      Value offset =
          builder.multiply(getIteration(builder, nest), builder.toWord(step));
      builder.assign(builder.add(start, offset),
                     getData(builder, copy.getBase()));
      return;
    }
}

namespace {
struct Division {
  Value iterations, tasks;
  /// The size of each task but the last, if it is strict.
  Value grain = {};

  Value getFirst(CodeBuilder &builder, Value task) const {
    return grain ? builder.min(builder.multiply(task, grain), iterations)
                 : getBlockStart(builder, iterations, tasks, task);
  }
};
} // namespace

static Division divideLoop(CodeBuilder &builder, omp::TaskloopOp loop) {
  Value one = builder.word(1);
  Value iterations =
      getIterationCount(builder, cast<omp::LoopNestOp>(loop.getWrappedLoop()));
  Value wanted;
  if (loop.getGrainsize()) {
    Value grain = builder.max(builder.toWord(loop.getGrainsize()), one);
    if (loop.getGrainsizeMod())
      return {iterations, builder.tripCount(one, iterations, grain), grain};
    wanted = builder.divide(iterations, grain);
  } else if (loop.getNumTasks()) {
    wanted = builder.toWord(loop.getNumTasks());
  } else {
    Value threads =
        builder.call("omp_get_num_threads", {}, builder.getI32Type());
    wanted =
        builder.multiply(builder.toWord(threads), builder.word(tasksPerThread));
  }
  return {iterations, builder.min(builder.max(wanted, one), iterations)};
}

/// The builder goes on in the group.
static void enterGroup(CodeBuilder &builder, omp::TaskloopOp loop) {
  omp::TaskgroupOperands clauses;
  for (Reduction reduction : getReductions(builder, loop)) {
    clauses.taskReductionVars.push_back(reduction.original);
    clauses.taskReductionByref.push_back(reduction.isByReference);
    clauses.taskReductionSyms.push_back(SymbolRefAttr::get(reduction.recipe));
  }
  enterConstruct(builder, builder.make<omp::TaskgroupOp>(clauses),
                 ValueRange(clauses.taskReductionVars).getTypes());
}

/// Makes a task with the clauses of `loop`, whose body is to use that task's
/// variables. The builder goes on in the task.
static omp::TaskOp enterTask(CodeBuilder &builder, omp::TaskloopOp loop,
                             const Reductions &reductions) {
  omp::TaskOperands clauses;
  clauses.allocateVars = loop.getAllocateVars();
  clauses.allocatorVars = loop.getAllocatorVars();
  clauses.final = loop.getFinal();
  clauses.ifExpr = loop.getIfExpr();
  clauses.mergeable = loop.getMergeableAttr();
  clauses.priority = loop.getPriority();
  clauses.untied = loop.getUntiedAttr();
  clauses.privateVars = loop.getPrivateVars();
  if (ArrayAttr recipes = loop.getPrivateSymsAttr())
    llvm::append_range(clauses.privateSyms, recipes);
  for (Reduction reduction : reductions) {
    clauses.inReductionVars.push_back(reduction.original);
    clauses.inReductionByref.push_back(reduction.isByReference);
    clauses.inReductionSyms.push_back(SymbolRefAttr::get(reduction.recipe));
  }

  auto given = getClauses(loop);
  Values parameters;
  llvm::append_range(parameters, given.getInReductionBlockArgs());
  llvm::append_range(parameters, given.getReductionBlockArgs());
  llvm::append_range(parameters, given.getPrivateBlockArgs());
  auto task = builder.make<omp::TaskOp>(clauses);
  Block *entry =
      enterConstruct(builder, task, ValueRange(parameters).getTypes());
  for (auto [old, now] : llvm::zip(parameters, entry->getArguments()))
    old.replaceAllUsesWith(now);
  return task;
}

/// Whether `variable` is only read and assigned, so that no child task can name
/// it in IN_REDUCTION.
static bool staysHidden(Value variable) {
  return llvm::all_of(variable.getUsers(), [](Operation *user) {
    if (isa<hlfir::DeclareOp>(user))
      return llvm::all_of(user->getResults(), staysHidden);
    return isa<fir::LoadOp, hlfir::AssignOp>(user);
  });
}

/// A task's variables lie on the heap, where LLVM cannot keep them in
/// registers. Moves the scalars to the stack, and returns those that `task`
/// reduces.
static Reductions moveScalarsToStack(CodeBuilder &builder, omp::TaskOp task,
                                     const Reductions &reductions) {
  auto clauses = getClauses(task);
  for (Value variable : clauses.getPrivateBlockArgs())
    if (fir::isa_trivial(fir::unwrapRefType(variable.getType()))) {
      Value value = builder.load(variable);
      variable.replaceAllUsesExcept(
          builder.recast(variable.getType(), builder.spill(value)),
          value.getDefiningOp());
    }

  Reductions local;
  for (auto [given, variable] :
       llvm::zip(reductions, clauses.getInReductionBlockArgs())) {
    if (given.isByReference || !staysHidden(variable))
      continue;
    auto uses = llvm::to_vector(llvm::make_pointer_range(variable.getUses()));
    Reduction &reduction = local.emplace_back(given);
    reduction.original = variable;
    reduction.copy = makeReductionCopy(builder, reduction);
    for (OpOperand *use : uses)
      use->set(builder.recast(variable.getType(), reduction.copy));
  }
  return local;
}

static void expandTaskloop(CodeBuilder &builder, omp::TaskloopOp loop) {
  builder.moveTo(loop);
  Division division = divideLoop(builder, loop);
  if (!loop.getNogroup())
    enterGroup(builder, loop);
  Value number = enterCount(builder, builder.word(0), division.tasks);
  Value first = division.getFirst(builder, number);
  Value limit =
      division.getFirst(builder, builder.add(number, builder.word(1)));

  Reductions reductions = getReductions(builder, loop.getInReductionVars(),
                                        loop.getInReductionSymsAttr(),
                                        loop.getInReductionByrefAttr());
  reductions.append(getReductions(builder, loop));
  omp::TaskOp task = enterTask(builder, loop, reductions);
  Reductions local = moveScalarsToStack(builder, task, reductions);
  {
    CodeBuilder::Detour detour(builder);
    inlineBody(builder, cast<omp::LoopNestOp>(loop.getWrappedLoop()),
               enterCount(builder, first, limit));
  }
  for (Reduction reduction : local)
    combineCopy(builder, reduction);
  loop.erase();
}

namespace {
struct ExpandTaskloops : spruce::impl::ExpandTaskloopsBase<ExpandTaskloops> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto loop : collect<omp::TaskloopOp>(getOperation()))
      expandTaskloop(builder, loop);
  }
};
} // namespace
