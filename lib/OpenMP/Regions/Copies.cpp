//===- Copies.cpp - The copies for PRIVATE and REDUCTION ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copies.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

PrivateCopies openmp::makePrivateCopies(CodeBuilder &builder,
                                        Operation *construct) {
  auto clauses = getClauses(construct);
  PrivateCopies copies;
  if (clauses.numPrivateBlockArgs() == 0)
    return copies;
  for (auto [variable, parameter, name] :
       llvm::zip(clauses.getPrivateVars(), clauses.getPrivateBlockArgs(),
                 construct->getAttrOfType<ArrayAttr>("private_syms")
                     .getAsRange<SymbolRefAttr>())) {
    Operation *recipe = builder.symbols->lookup(name.getRootReference());
    copies.emplace_back(recipe, makePrivateCopy(builder, recipe, variable));
    Value(parameter).replaceAllUsesWith(copies.back().second);
  }
  construct->getRegion(0).front().eraseArguments(
      clauses.getPrivateBlockArgsStart(), copies.size());
  llvm::TypeSwitch<Operation *>(construct)
      .Case<omp::DistributeOp, omp::LoopOp, omp::ParallelOp, omp::SectionsOp,
            omp::SimdOp, omp::SingleOp, omp::TaskOp, omp::TeamsOp,
            omp::WsloopOp>([](auto op) {
        op.getPrivateVarsMutable().clear();
        op.removePrivateSymsAttr();
      });
  return copies;
}

Reductions openmp::getReductions(CodeBuilder &builder, ValueRange variables,
                                 ArrayAttr recipes,
                                 DenseBoolArrayAttr byReference) {
  Reductions reductions;
  for (auto [i, variable] : llvm::enumerate(variables))
    reductions.push_back(
        {builder.symbols->lookup<omp::DeclareReductionOp>(
             cast<SymbolRefAttr>(recipes[i]).getRootReference()),
         variable, Value(), byReference && byReference[i]});
  return reductions;
}

Reductions openmp::getReductions(CodeBuilder &builder, Operation *construct) {
  return getReductions(
      builder, getClauses(construct).getReductionVars(),
      construct->getAttrOfType<ArrayAttr>("reduction_syms"),
      construct->getAttrOfType<DenseBoolArrayAttr>("reduction_byref"));
}

Value openmp::makeReductionCopy(CodeBuilder &builder, Reduction reduction) {
  Region &initializer = reduction.recipe.getInitializerRegion();
  if (!reduction.isByReference) {
    // Only a declared reduction reads the original, and that goes by reference.
    Value mold = builder.zero(reduction.recipe.getType());
    return builder.spill(followRecipe(builder, initializer, mold)[0]);
  }
  Values arguments = {reduction.original};
  arguments.append(
      followRecipe(builder, reduction.recipe.getAllocRegion(), {}));
  return followRecipe(builder, initializer, arguments)[0];
}

Reductions openmp::startReductions(CodeBuilder &builder, Operation *construct) {
  auto clauses = getClauses(construct);
  Reductions reductions = getReductions(builder, construct);
  for (auto [reduction, parameter] :
       llvm::zip(reductions, clauses.getReductionBlockArgs())) {
    reduction.copy = makeReductionCopy(builder, reduction);
    Value(parameter).replaceAllUsesWith(
        builder.convert(parameter.getType(), reduction.copy));
  }
  construct->getRegion(0).front().eraseArguments(
      clauses.getReductionBlockArgsStart(), reductions.size());
  llvm::TypeSwitch<Operation *>(construct)
      .Case<omp::LoopOp, omp::ParallelOp, omp::SectionsOp, omp::SimdOp,
            omp::TeamsOp, omp::WsloopOp>([](auto op) {
        op.getReductionVarsMutable().clear();
        op.removeReductionSymsAttr();
        op.removeReductionByrefAttr();
      });
  return reductions;
}

void openmp::combineCopy(CodeBuilder &builder, Reduction reduction) {
  Region &combiner = reduction.recipe.getReductionRegion();
  if (reduction.isByReference) {
    followRecipe(builder, combiner, {reduction.original, reduction.copy});
    return;
  }
  Value operands[] = {builder.load(reduction.original),
                      builder.load(reduction.copy)};
  builder.store(followRecipe(builder, combiner, operands)[0],
                reduction.original);
}

void openmp::destroyCopy(CodeBuilder &builder, Reduction reduction) {
  followRecipe(builder, reduction.recipe.getCleanupRegion(), reduction.copy);
}

/// A lock whose name no CRITICAL construct of the user's can have.
static FlatSymbolRefAttr getReductionLock(CodeBuilder &builder) {
  constexpr StringLiteral name = "__spruce_teams";
  if (!builder.symbols->lookup(name)) {
    omp::CriticalDeclareOperands clauses;
    clauses.symName = builder.getStringAttr(name);
    builder.makeSymbol<omp::CriticalDeclareOp>(clauses);
  }
  return FlatSymbolRefAttr::get(builder.getContext(), name);
}

void openmp::combineInTurn(CodeBuilder &builder, const Reductions &reductions) {
  if (reductions.empty())
    return;
  auto turn = builder.make<omp::CriticalOp>(getReductionLock(builder));
  enterConstruct(builder, turn);
  for (Reduction reduction : reductions)
    combineCopy(builder, reduction);
  builder.setInsertionPointAfter(turn);
  for (Reduction reduction : reductions)
    destroyCopy(builder, reduction);
}
