//===- Clauses.h - What the seam builds for reduction clauses -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A list item is the address of a scalar of fixed size, or of a descriptor.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_REDUCTIONS_CLAUSES_H
#define SPRUCE_REDUCTIONS_CLAUSES_H

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace spruce::openmp {

/// The list item for a whole variable.
mlir::Value makeListItem(fir::FirOpBuilder &builder, mlir::Location loc,
                         mlir::Value variable);

/// The list item for an element, or for a section with unit strides. It has the
/// rank of the whole array, and the subscripts that it has there.
mlir::Value makeSectionItem(fir::FirOpBuilder &builder,
                            hlfir::DesignateOp section);

/// What a DECLARE REDUCTION does to one element. The initializer takes OMP_PRIV
/// and OMP_ORIG, and the combiner OMP_OUT and OMP_IN.
struct DeclaredReduction {
  mlir::func::FuncOp initializer, combiner;
  /// Whether a copy has parts to free or to finalize.
  bool needsDestroying = false;
};

/// Finds or adds the recipe for list items of type `item`.
mlir::omp::DeclareReductionOp getDeclaredRecipe(fir::FirOpBuilder &builder,
                                                DeclaredReduction reduction,
                                                mlir::Type item);

/// On an intrinsic operator's recipe for descriptors: its recipe for scalars.
constexpr llvm::StringLiteral elementRecipeAttribute = "spruce.element";

/// On the null address that a combiner or an initializer gives an internal
/// procedure in place of its host's variables.
constexpr llvm::StringLiteral noHostAttribute = "spruce.no_host";

/// The calling thread's copy of an item of a task reduction, as a list item.
mlir::Value findTaskCopy(fir::FirOpBuilder &builder, mlir::Location loc,
                         mlir::Value item);

/// Makes the LASTPRIVATE variable whose unique name is `name` LINEAR.
void makeLinear(mlir::omp::TaskloopOp loop, llvm::StringRef name,
                mlir::Value step);

} // namespace spruce::openmp

#endif // SPRUCE_REDUCTIONS_CLAUSES_H
