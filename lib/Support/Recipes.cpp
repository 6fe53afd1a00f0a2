//===- Recipes.cpp - Inlining regions, and making private copies ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Recipes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace spruce;

Values spruce::inlineRegion(CodeBuilder &builder, Region &region,
                            ValueRange arguments) {
  Block &entry = region.front();
  for (auto [parameter, argument] : llvm::zip(entry.getArguments(), arguments))
    parameter.replaceAllUsesWith(argument);
  entry.eraseArguments(0, entry.getNumArguments());

  SmallVector<Operation *> exits;
  for (Block &block : region)
    if (block.mightHaveTerminator() &&
        isa<omp::TerminatorOp, omp::YieldOp, fir::YieldOp, fir::ResultOp,
            YieldOp>(block.back()))
      exits.push_back(&block.back());

  if (region.hasOneBlock() &&
      (!exits.empty() || !entry.mightHaveTerminator())) {
    Values results;
    for (Operation *exit : exits) {
      results = exit->getOperands();
      exit->erase();
    }
    builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                               entry.getOperations());
    return results;
  }

  // The region around the insertion point may be limited to one block.
  auto holder = builder.make<scf::ExecuteRegionOp>(
      exits.empty() ? TypeRange() : TypeRange(exits.front()->getOperands()));
  holder.getRegion().takeBody(region);
  for (Operation *exit : exits) {
    CodeBuilder(exit).make<scf::YieldOp>(exit->getOperands());
    exit->erase();
  }
  return holder.getResults();
}

Values spruce::followRecipe(CodeBuilder &builder, Region &step,
                            ValueRange arguments) {
  if (step.empty())
    return {};
  Region code;
  IRMapping mapping;
  step.cloneInto(&code, mapping);
  return inlineRegion(builder, code, arguments);
}

/// Both kinds of recipe have these regions, in this order.
enum RecipeStep { Initialize, Copy, Deallocate };

Value spruce::makePrivateCopy(CodeBuilder &builder, Operation *recipe,
                              Value original) {
  // The recipe for a string of unknown length allocates it.
  Type type = original.getType();
  Value copy = original;
  if (fir::isa_ref_type(type))
    copy = builder.createConvertWithVolatileCast(
        builder.loc, type,
        builder.createTemporary(builder.loc, fir::unwrapRefType(type)));
  for (RecipeStep step : {Initialize, Copy})
    if (!recipe->getRegion(step).empty())
      copy =
          followRecipe(builder, recipe->getRegion(step), {original, copy})[0];
  return builder.convert(type, copy);
}

void spruce::destroyPrivateCopies(CodeBuilder &builder,
                                  const PrivateCopies &copies) {
  for (auto [recipe, copy] : copies)
    followRecipe(builder, recipe->getRegion(Deallocate), copy);
}

void spruce::inlineIteration(CodeBuilder &builder, fir::DoConcurrentLoopOp loop,
                             ValueRange indices, ValueRange reduced,
                             SymbolTable &symbols) {
  Values arguments = indices;
  PrivateCopies locals;
  for (auto [i, variable] : llvm::enumerate(loop.getLocalVars())) {
    Operation *recipe = symbols.lookup(
        cast<SymbolRefAttr>((*loop.getLocalSyms())[i]).getRootReference());
    arguments.push_back(makePrivateCopy(builder, recipe, variable));
    locals.emplace_back(recipe, arguments.back());
  }
  llvm::append_range(arguments, reduced);
  inlineRegion(builder, loop.getRegion(), arguments);
  destroyPrivateCopies(builder, locals);
}

void spruce::settleBranches(Operation *op, Value condition, bool isTrue) {
  for (auto branch : collect<fir::IfOp>(op)) {
    if (branch.getCondition() != condition)
      continue;
    CodeBuilder builder(branch);
    if (Region &taken = branch->getRegion(!isTrue); !taken.empty())
      branch.replaceAllUsesWith(inlineRegion(builder, taken, {}));
    branch.erase();
  }
}
