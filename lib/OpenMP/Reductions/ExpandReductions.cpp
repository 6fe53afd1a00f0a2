//===- ExpandReductions.cpp - Reductions that LLVM cannot translate -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_EXPANDREDUCTIONS
#include "../Regions/LoopNests.h"
#include "../Regions/Symbols.h"
#include "Loops.h"
#include "TaskCopies.h"
#include "spruce/Analysis/CallGraph.h"
#include "spruce/Reductions/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// Whether the procedure that `use` calls needs the tuple of its host's
/// variables, which `use` gives it.
static bool needsHost(OpOperand &use, SymbolTable &symbols,
                      DenseSet<Operation *> &visited) {
  Operation *user = use.getOwner();
  if (auto member = dyn_cast<fir::CoordinateOp>(user))
    return isUsed(member);
  auto call = dyn_cast<fir::CallOp>(user);
  auto callee =
      call && call.getCallee()
          ? symbols.lookup<func::FuncOp>(call.getCallee()->getRootReference())
          : nullptr;
  if (!callee || callee.isExternal())
    return true;
  return visited.insert(callee).second &&
         llvm::any_of(callee.getArgument(use.getOperandNumber()).getUses(),
                      [&](OpOperand &next) {
                        return needsHost(next, symbols, visited);
                      });
}

static LogicalResult checkHostUses(CodeBuilder &builder) {
  for (auto tuple : collect<fir::ZeroOp>(builder.getModule())) {
    if (!tuple->removeAttr(noHostAttribute))
      continue;
    DenseSet<Operation *> visited;
    for (OpOperand &use : tuple->getUses())
      if (needsHost(use, *builder.symbols, visited))
        return emitError(tuple.getLoc())
               << "the DECLARE REDUCTION of this clause calls an internal "
                  "procedure that uses its host's variables, which is not "
                  "supported";
  }
  return success();
}

/// All lanes share one copy in memory, so the iterations do depend on each
/// other. LLVM takes those of a SIMD loop to be independent.
static void dissolveSimd(CodeBuilder &builder, omp::SimdOp simd,
                         bool hasThreads) {
  if (llvm::none_of(getReductions(builder, simd),
                    std::mem_fn(&Reduction::isByReference)))
    return;
  auto nest = cast<omp::LoopNestOp>(simd.getWrappedLoop());
  if (simd.isComposite())
    return hasThreads
               ? openLoop(builder, cast<omp::WsloopOp>(simd->getParentOp()))
               : serializeLoop(builder, nest);
  openLoop(builder, simd);
  Reductions reductions = startReductions(builder, simd);
  emitPlainLoops(builder, nest, {},
                 /*unordered=*/false);
  for (Reduction reduction : reductions) {
    combineCopy(builder, reduction);
    destroyCopy(builder, reduction);
  }
  simd.erase();
}

static bool readsOriginal(CodeBuilder &builder, Reduction reduction) {
  return isDeclared(reduction) &&
         Reducer(builder, reduction.recipe).readsOriginal();
}

/// Each SECTION repeats the arguments of its SECTIONS.
static void dropRepeatedArguments(omp::SectionsOp sections) {
  auto clauses = getClauses(sections);
  for (auto section : sections.getOps<omp::SectionOp>()) {
    Block &entry = section.getRegion().front();
    for (BlockArgument copy : clauses.getReductionBlockArgs())
      entry.getArgument(copy.getArgNumber()).replaceAllUsesWith(copy);
    entry.eraseArguments(clauses.getReductionBlockArgsStart(),
                         clauses.numReductionBlockArgs());
  }
}

/// `construct` is a PARALLEL, a DO or a SECTIONS.
static void giveThreadsCopies(CodeBuilder &builder, Operation *construct,
                              bool hasTasks) {
  bool isWorksharing = !isa<omp::ParallelOp>(construct);
  builder.moveTo(construct);
  if (!isWorksharing)
    builder.setInsertionPointToStart(&construct->getRegion(0).front());
  if (auto sections = dyn_cast<omp::SectionsOp>(construct))
    dropRepeatedArguments(sections);
  Reductions reductions = startReductions(builder, construct);
  if (hasTasks)
    startTeamGroup(builder, reductions, isWorksharing);
  // No thread may change an original that another has yet to read.
  if (llvm::any_of(reductions, [&](Reduction reduction) {
        return readsOriginal(builder, reduction);
      }))
    builder.make<omp::BarrierOp>();

  auto finish = [&] {
    if (hasTasks)
      finishTeamGroup(builder, isWorksharing);
    combineInTurn(builder, reductions);
  };
  if (!isWorksharing)
    return atExits(builder, construct, finish);
  builder.setInsertionPointAfter(construct);
  finish();
  if (construct->hasAttr("nowait"))
    return;
  builder.make<omp::BarrierOp>();
  // A construct that may be cancelled must keep its own barrier.
  if (!holds<omp::CancelOp, omp::CancellationPointOp>(construct))
    construct->setAttr("nowait", builder.getUnitAttr());
}

/// Teams cannot wait for each other. So they combine into one more copy, and
/// the original keeps its value for OMP_ORIG until all have ended.
static void shieldOriginals(CodeBuilder &builder, omp::TeamsOp teams) {
  builder.moveTo(teams);
  Reductions totals = getReductions(builder, teams);
  for (Reduction &total : totals)
    total.copy = makeReductionCopy(builder, total);
  builder.setInsertionPointToStart(&teams.getRegion().front());
  Reductions parts = startReductions(builder, teams);
  for (auto [part, total] : llvm::zip(parts, totals))
    part.original = total.copy;
  atExits(builder, teams, [&] { combineInTurn(builder, parts); });
  builder.setInsertionPointAfter(teams);
  for (Reduction total : totals) {
    combineCopy(builder, total);
    destroyCopy(builder, total);
  }
}

/// Has the region use the originals where it still uses `parameters`, and
/// removes those.
static void dropParameters(ArrayRef<BlockArgument> parameters,
                           ValueRange originals) {
  for (auto [parameter, original] : llvm::zip(parameters, originals))
    Value(parameter).replaceAllUsesWith(original);
  BlockArgument first = parameters.front();
  first.getOwner()->eraseArguments(first.getArgNumber(), parameters.size());
}

namespace {
class ExpandReductions
    : public spruce::impl::ExpandReductionsBase<ExpandReductions> {
public:
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto builder = CodeBuilder::forModule(module);
    // Flang strips only the TASKLOOP that still wraps a SIMD.
    if (simdOnly)
      for (auto loop : collect<omp::TaskloopOp>(module))
        serializeLoop(builder, cast<omp::LoopNestOp>(loop.getWrappedLoop()));
    auto recipes = llvm::to_vector(module.getOps<omp::DeclareReductionOp>());
    if (recipes.empty())
      return;
    if (failed(checkHostUses(builder)))
      return signalPassFailure();

    for (auto simd : collect<omp::SimdOp>(module))
      dissolveSimd(builder, simd, !simdOnly);
    if (!simdOnly) {
      for (Operation *construct :
           collect<omp::ParallelOp, omp::WsloopOp, omp::SectionsOp>(module))
        expandOnThreads(builder, construct);
      for (auto teams : collect<omp::TeamsOp>(module))
        expandOnTeams(builder, teams);
      for (auto group : collect<omp::TaskgroupOp>(module))
        expandOnGroup(builder, group);
      for (auto task : collect<omp::TaskOp>(module))
        expandOnTask(builder, task);
    }
    llvm::for_each(recipes, Reducer::dropMarks);
  }

private:
  /// A GPU runs each task at once, so there a task needs no copy of its own.
  bool isGPU() { return isForGPU(getOperation()); }

  void expandOnThreads(CodeBuilder &builder, Operation *construct) {
    auto modifier = cast_if_present<omp::ReductionModifierAttr>(
        construct->removeAttr("reduction_mod"));
    bool hasTasks =
        modifier && modifier.getValue() == omp::ReductionModifier::task;
    if (!isGPU() && (hasTasks || llvm::any_of(getReductions(builder, construct),
                                              isDeclared)))
      giveThreadsCopies(builder, construct, hasTasks);
  }

  void expandOnTeams(CodeBuilder &builder, omp::TeamsOp teams) {
    // On a combined directive, TASK is for the threads.
    teams.removeReductionModAttr();
    if (llvm::none_of(getReductions(builder, teams), [&](Reduction reduction) {
          return readsOriginal(builder, reduction);
        }))
      return;
    if (!isGPU() && !holds<omp::WorkdistributeOp>(teams))
      return shieldOriginals(builder, teams);
    emitError(teams.getLoc())
        << "a REDUCTION whose initializer uses OMP_ORIG is not supported on "
           "TEAMS for a GPU, or with WORKDISTRIBUTE";
    signalPassFailure();
  }

  void expandOnGroup(CodeBuilder &builder, omp::TaskgroupOp group) {
    if (group.getTaskReductionVars().empty())
      return;
    builder.loc = group.getLoc();
    builder.setInsertionPointToStart(&group.getRegion().front());
    if (!isGPU())
      registerWithGroup(builder,
                        getReductions(builder, group.getTaskReductionVars(),
                                      group.getTaskReductionSymsAttr(),
                                      group.getTaskReductionByrefAttr()));
    dropParameters(getClauses(group).getTaskReductionBlockArgs(),
                   group.getTaskReductionVars());
    group.getTaskReductionVarsMutable().clear();
    group.removeTaskReductionSymsAttr();
    group.removeTaskReductionByrefAttr();
  }

  void expandOnTask(CodeBuilder &builder, omp::TaskOp task) {
    if (task.getInReductionVars().empty())
      return;
    if (!isGPU())
      useTaskCopies(builder, task);
    dropParameters(getClauses(task).getInReductionBlockArgs(),
                   task.getInReductionVars());
    task.getInReductionVarsMutable().clear();
    task.removeInReductionSymsAttr();
    task.removeInReductionByrefAttr();
  }
};
} // namespace
