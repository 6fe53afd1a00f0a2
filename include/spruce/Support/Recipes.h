//===- Recipes.h - Inlining regions, and making private copies ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_RECIPES_H
#define SPRUCE_SUPPORT_RECIPES_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Moves the code of `region` to the insertion point, and returns what it
/// yields.
Values inlineRegion(CodeBuilder &builder, mlir::Region &region,
                    mlir::ValueRange arguments);
/// The same for a copy of one region of a recipe, which may be empty.
Values followRecipe(CodeBuilder &builder, mlir::Region &step,
                    mlir::ValueRange arguments);

/// Follows an `omp.private` or a `fir.local` to make a copy of `original`.
mlir::Value makePrivateCopy(CodeBuilder &builder, mlir::Operation *recipe,
                            mlir::Value original);

/// Each copy, after its recipe.
using PrivateCopies =
    llvm::SmallVector<std::pair<mlir::Operation *, mlir::Value>>;
void destroyPrivateCopies(CodeBuilder &builder, const PrivateCopies &copies);

/// Moves one iteration of a DO CONCURRENT to the insertion point, with LOCAL
/// variables of its own. `reduced` stand for those of REDUCE.
void inlineIteration(CodeBuilder &builder, fir::DoConcurrentLoopOp loop,
                     mlir::ValueRange indices, mlir::ValueRange reduced,
                     mlir::SymbolTable &symbols);

/// Replaces each branch on `condition` under `op` with the way that it takes.
void settleBranches(mlir::Operation *op, mlir::Value condition, bool isTrue);

} // namespace spruce

#endif // SPRUCE_SUPPORT_RECIPES_H
