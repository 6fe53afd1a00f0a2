//===- Items.h - The storage and the elements of list items ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REDUCTIONS_ITEMS_H
#define SPRUCE_LIB_OPENMP_REDUCTIONS_ITEMS_H

#include "../Regions/Copies.h"
#include "spruce/Reductions/Clauses.h"

namespace spruce::openmp {

/// Goes on where lowering's builder is.
CodeBuilder continueAt(fir::FirOpBuilder &lowering, mlir::Location loc);

/// The scalar or the array that a list item stands for.
hlfir::Entity getData(CodeBuilder &builder, mlir::Value item);
/// The size of a contiguous copy, as a word.
mlir::Value countBytes(CodeBuilder &builder, mlir::Value item);
/// An item with the bounds and length of `mold`, whose data lies at `address`.
mlir::Value placeItem(CodeBuilder &builder, mlir::Value address,
                      mlir::Value mold);
mlir::Value addBytes(CodeBuilder &builder, mlir::Value address,
                     mlir::Value count);

/// What a recipe does, for list items that have their storage already.
class Reducer {
public:
  Reducer(CodeBuilder &builder, mlir::omp::DeclareReductionOp recipe);

  void initialize(mlir::Value copy, mlir::Value original);
  void combine(mlir::Value result, mlir::Value part);
  void assign(mlir::Value copy, mlir::Value source);
  /// Leaves the storage of `copy` itself.
  void destroy(mlir::Value copy);

  bool isDeclared() const { return !scalarRecipe; }
  bool readsOriginal();

  /// Once no pass needs a Reducer, only a recipe's own regions matter.
  static void dropMarks(mlir::omp::DeclareReductionOp recipe);

private:
  void forEachPair(mlir::Value first, mlir::Value second,
                   llvm::function_ref<void(hlfir::Entity, hlfir::Entity)> body);
  void callOnEachPair(mlir::func::FuncOp procedure, mlir::Value first,
                      mlir::Value second);

  CodeBuilder &builder;
  mlir::omp::DeclareReductionOp scalarRecipe;
  DeclaredReduction declared;
};

/// Whether DECLARE REDUCTION gives the recipe.
bool isDeclared(const Reduction &reduction);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REDUCTIONS_ITEMS_H
