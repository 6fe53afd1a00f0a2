//===- ReductionCopies.cpp - The copies of a REDUCTION clause -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ReductionCopies.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

Reductions openmp::getReductions(ModuleBuilder &builder, Operation *construct) {
  Reductions reductions;
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(construct);
  auto names = construct->getAttrOfType<ArrayAttr>("reduction_syms");
  auto byReference =
      construct->getAttrOfType<DenseBoolArrayAttr>("reduction_byref");
  for (auto [i, variable] : llvm::enumerate(clauses.getReductionVars()))
    reductions.push_back({builder.symbols.lookup<omp::DeclareReductionOp>(
                              cast<SymbolRefAttr>(names[i]).getRootReference()),
                          variable, Value(), byReference && byReference[i]});
  return reductions;
}

Reductions openmp::startReductions(ModuleBuilder &builder,
                                   Operation *construct) {
  Location loc = construct->getLoc();
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(construct);
  Reductions reductions = getReductions(builder, construct);
  for (auto [reduction, parameter] :
       llvm::zip(reductions, clauses.getReductionBlockArgs())) {
    omp::DeclareReductionOp recipe = reduction.recipe;
    if (reduction.isByReference) {
      SmallVector<Value> arguments = {reduction.original};
      arguments.append(followRecipe(builder, loc, recipe.getAllocRegion(), {}));
      reduction.copy =
          followRecipe(builder, loc, recipe.getInitializerRegion(), arguments)
              .front();
    } else {
      Value mold = fir::LoadOp::create(builder, loc, reduction.original);
      reduction.copy = builder.createTemporary(loc, mold.getType());
      fir::StoreOp::create(
          builder, loc,
          followRecipe(builder, loc, recipe.getInitializerRegion(), mold)
              .front(),
          reduction.copy);
    }
    Value(parameter).replaceAllUsesWith(
        builder.createConvert(loc, parameter.getType(), reduction.copy));
  }
  construct->getRegion(0).front().eraseArguments(
      clauses.getReductionBlockArgsStart(), reductions.size());
  llvm::TypeSwitch<Operation *>(construct)
      .Case<omp::ParallelOp, omp::SectionsOp, omp::TeamsOp, omp::WsloopOp>(
          [](auto op) {
            op.getReductionVarsMutable().clear();
            op.removeReductionSymsAttr();
            op.removeReductionByrefAttr();
          });
  return reductions;
}

void openmp::combineCopy(ModuleBuilder &builder, Location loc,
                         Reduction reduction) {
  Region &combiner = reduction.recipe.getReductionRegion();
  if (reduction.isByReference) {
    followRecipe(builder, loc, combiner, {reduction.original, reduction.copy});
    return;
  }
  Value operands[] = {fir::LoadOp::create(builder, loc, reduction.original),
                      fir::LoadOp::create(builder, loc, reduction.copy)};
  fir::StoreOp::create(builder, loc,
                       followRecipe(builder, loc, combiner, operands).front(),
                       reduction.original);
}

void openmp::destroyCopy(ModuleBuilder &builder, Location loc,
                         Reduction reduction) {
  followRecipe(builder, loc, reduction.recipe.getCleanupRegion(),
               reduction.copy);
}
