//===- Copies.h - The copies for PRIVATE and REDUCTION --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_COPIES_H
#define SPRUCE_LIB_OPENMP_REGIONS_COPIES_H

#include "Constructs.h"

namespace spruce::openmp {

/// Makes the copies for the PRIVATE clauses of `construct`, puts them in the
/// place of its arguments, and removes the clauses.
PrivateCopies makePrivateCopies(CodeBuilder &builder,
                                mlir::Operation *construct);

/// One variable of a REDUCTION clause.
struct Reduction {
  mlir::omp::DeclareReductionOp recipe;
  mlir::Value original, copy;
  bool isByReference;
};
using Reductions = llvm::SmallVector<Reduction>;

/// The items of the construct's clause, with no copies yet.
Reductions getReductions(CodeBuilder &builder, mlir::Operation *construct);
/// The same for the parts of any kind of reduction clause.
Reductions getReductions(CodeBuilder &builder, mlir::ValueRange variables,
                         mlir::ArrayAttr recipes,
                         mlir::DenseBoolArrayAttr byReference);

/// A new copy of the original, with the initializer's value.
mlir::Value makeReductionCopy(CodeBuilder &builder, Reduction reduction);

/// As `makePrivateCopies`, for the REDUCTION clause.
Reductions startReductions(CodeBuilder &builder, mlir::Operation *construct);

/// Combines the copy into the original, with no regard for other threads.
void combineCopy(CodeBuilder &builder, Reduction reduction);
void destroyCopy(CodeBuilder &builder, Reduction reduction);
/// Does both of those, while other threads and teams wait for their turn.
void combineInTurn(CodeBuilder &builder, const Reductions &reductions);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_COPIES_H
