//===- Constructs.cpp - The clauses of a compute construct ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Directives.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using Flags = omp::ClauseMapFlags;

static Operator translate(acc::ReductionOperator op) {
  using Given = acc::ReductionOperator;
  switch (op) {
  case Given::AccMul:
    return Operator::Multiply;
  case Given::AccMax:
    return Operator::Max;
  case Given::AccMin:
    return Operator::Min;
  case Given::AccIand:
  case Given::AccLand:
    return Operator::And;
  case Given::AccIor:
  case Given::AccLor:
    return Operator::Or;
  case Given::AccXor:
  case Given::AccNeqv:
    return Operator::Differ;
  case Given::AccEqv:
    return Operator::Agree;
  default:
    return Operator::Add;
  }
}

Reductions openacc::readReductions(CodeBuilder &builder, ValueRange items) {
  Reductions reductions;
  for (Value operand : items) {
    auto item = operand.getDefiningOp<acc::ReductionOp>();
    auto recipe = builder.symbols->lookup<acc::ReductionRecipeOp>(
        item.getRecipeAttr().getRootReference());
    for (Variable variable : getVariables(item))
      reductions.push_back({variable, translate(recipe.getReductionOperator()),
                            !item.getBounds().empty() ||
                                item.getVar().getDefiningOp() != variable});
  }
  return reductions;
}

LogicalResult openacc::readPrivates(ValueRange items, StringRef clause,
                                    SmallVectorImpl<Variable> &variables) {
  for (Value operand : items) {
    Operation *item = operand.getDefiningOp();
    for (Variable variable : getVariables(item)) {
      StringRef obstacle = acc::getVar(item).getDefiningOp<hlfir::DesignateOp>()
                               ? "is a component"
                               : findObstacleToCopy(variable);
      if (!obstacle.empty())
        return emitError(item->getLoc())
               << "'" << acc::getVarName(item).value_or("") << "' " << obstacle
               << ", which the " << clause << " clause does not support";
      if (!llvm::is_contained(variables, variable))
        variables.push_back(variable);
    }
  }
  return success();
}

/// Notes the data clauses and the DEFAULT that are visible at `op`.
static void readVisibleClauses(Operation *op, Compute &compute,
                               const llvm::StringSet<> &declared) {
  DenseSet<Operation *> seen;
  auto note = [&](ValueRange items) {
    for (Value operand : items) {
      Operation *item = operand.getDefiningOp();
      bool isWhole = !acc::getVar(item).getDefiningOp<hlfir::DesignateOp>();
      for (Variable variable : getVariables(item)) {
        compute.listed.insert(variable);
        if (!isWhole || !seen.insert(variable).second)
          continue;
        if (isa<acc::DevicePtrOp>(item))
          compute.onDevice.insert(variable);
        else if (isa<acc::NoCreateOp>(item))
          compute.uncreated.insert(variable);
      }
    }
  };
  std::optional<acc::ClauseDefaultValue> nearest;
  for (Operation *outer = op; outer; outer = outer->getParentOp())
    llvm::TypeSwitch<Operation *>(outer)
        .Case<acc::ParallelOp, acc::KernelsOp, acc::SerialOp, acc::DataOp>(
            [&](auto construct) {
              note(construct.getDataClauseOperands());
              nearest = nearest ? nearest : construct.getDefaultAttr();
            });
  compute.requiresPresence = nearest == acc::ClauseDefaultValue::Present;
  for (auto enter :
       op->getParentOfType<func::FuncOp>().getOps<acc::DeclareEnterOp>())
    note(enter.getDataClauseOperands());
  for (Variable variable : getOuterVariables(op))
    if (declared.contains(variable.getUniqName()))
      compute.listed.insert(variable);
}

/// Whether code outside the construct's LOOPs can see the gang's own copy.
static bool isUsedByGang(Variable variable, Operation *data) {
  return llvm::any_of(getUsers(variable, data), [](Operation *user) {
    return !isa<acc::ReductionOp>(user) &&
           !user->getParentOfType<acc::LoopOp>();
  });
}

/// The host makes the gang's copies, so that all the kernels can use them.
template <typename Op>
static LogicalResult makeGangCopies(CodeBuilder &builder, Op construct,
                                    Compute &compute) {
  omp::TargetDataOp data = compute.data;
  auto keep = [&](const Copy &copy, Flags flags) {
    compute.copies.insert(copy.variable);
    if (!isScalar(copy.variable))
      addMap(builder, compute, copy.variable, flags);
    builder.setInsertionPointAfter(data);
    destroy(builder, copy);
  };
  SmallVector<Variable> variables;
  if (failed(readPrivates(construct.getFirstprivateOperands(), "FIRSTPRIVATE",
                          variables)))
    return failure();
  size_t withValues = variables.size();
  if (failed(
          readPrivates(construct.getPrivateOperands(), "PRIVATE", variables)))
    return failure();
  for (auto [place, variable] : llvm::enumerate(variables)) {
    builder.moveTo(data);
    Copy copy = privatize(builder, variable, data, place < withValues);
    // A record's descriptors must be the host's.
    keep(copy, place < withValues || getRecord(variable.getBase().getType())
                   ? Flags::to
                   : Flags::storage);
  }

  compute.reductions =
      readReductions(builder, construct.getReductionOperands());
  for (Reduction &reduction : compute.reductions) {
    compute.listed.insert(reduction.variable);
    if (reduction.isPartial || isOptional(reduction.variable) ||
        !findObstacleToCopy(reduction.variable).empty() ||
        !isUsedByGang(reduction.variable, data))
      continue;
    builder.moveTo(data);
    Copy copy = startReduction(builder, reduction, data);
    builder.setInsertionPoint(data.getRegion().front().getTerminator());
    finishReduction(builder, reduction, copy.variable, /*isShared=*/false);
    keep(copy, Flags::to);
    reduction.variable = copy.variable;
  }
  return success();
}

/// Whether a program could count the gangs: each makes its own contribution to
/// a reduction or to an atomic location, and no loop is divided among them.
static bool countsGangs(acc::ParallelOp construct) {
  return !construct.getNumGangs().empty() &&
         (!construct.getReductionOperands().empty() ||
          holds(construct, openmp::isAtomic)) &&
         !holds(construct, [](Operation *op) {
           auto loop = dyn_cast<acc::LoopOp>(op);
           return loop ? mayBeGangLoop(loop) && !loop.getSeqAttr()
                       : isa<fir::CallOp, fir::DispatchOp, fir::DoConcurrentOp>(
                             op);
         });
}

/// Leaves the builder in a loop over the gangs, inside a region for `maps`.
static void enterGangs(CodeBuilder &builder, acc::ParallelOp construct,
                       Value offloads, ValueRange maps) {
  if (!maps.empty())
    enterData(builder, offloads, maps);
  Value one = builder.index(1), gangs = one;
  for (Value count : construct.getNumGangs())
    gangs = builder.multiply(gangs, builder.toIndex(count));
  builder.setInsertionPointToStart(
      builder.make<fir::DoLoopOp>(one, builder.max(gangs, one), one).getBody());
}

template <typename Op>
static LogicalResult readClauses(CodeBuilder &builder, Op construct,
                                 Compute &compute) {
  Value offloads = construct.getIfCond();
  if (construct.getSelfAttr()) {
    offloads = builder.boolean(false);
  } else if (Value isLocal = construct.getSelfCond()) {
    Value isRemote = builder.negate(isLocal);
    offloads = offloads ? builder.both(offloads, isRemote) : isRemote;
  }
  if constexpr (!std::is_same_v<Op, acc::SerialOp>)
    compute.hasOneGang = !construct.getNumGangs().empty() &&
                         llvm::all_of(construct.getNumGangs(), [](Value gangs) {
                           return fir::getIntIfConstant(gangs) == 1;
                         });
  SmallVector<Value> maps =
      mapStructured(builder, construct.getDataClauseOperands());
  if (auto parallel = dyn_cast<acc::ParallelOp>(*construct);
      parallel && countsGangs(parallel))
    enterGangs(builder, parallel, offloads, std::exchange(maps, {}));
  compute.data = moveIntoData(builder, construct, offloads, maps);
  return makeGangCopies(builder, construct, compute);
}

std::optional<Compute> openacc::readCompute(CodeBuilder &builder, Operation *op,
                                            const llvm::StringSet<> &declared) {
  Compute compute{isa<acc::ParallelOp>(op)  ? Compute::Kind::Parallel
                  : isa<acc::KernelsOp>(op) ? Compute::Kind::Kernels
                                            : Compute::Kind::Serial};
  readVisibleClauses(op, compute, declared);
  builder.moveTo(op);
  LogicalResult result =
      llvm::TypeSwitch<Operation *, LogicalResult>(op)
          .Case<acc::ParallelOp, acc::KernelsOp, acc::SerialOp>(
              [&](auto construct) {
                return readClauses(builder, construct, compute);
              });
  op->erase();
  if (failed(result) || failed(lowerLoops(builder, compute.data, &compute)))
    return std::nullopt;
  return compute;
}
