//===- ReductionCopies.h - The copies of a REDUCTION clause -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REDUCTIONCOPIES_H
#define SPRUCE_LIB_OPENMP_REDUCTIONCOPIES_H

#include "Support.h"

namespace spruce::openmp {

/// One variable of a REDUCTION clause.
struct Reduction {
  mlir::omp::DeclareReductionOp recipe;
  mlir::Value original, copy;
  bool isByReference;
};
using Reductions = llvm::SmallVector<Reduction>;

/// The items of the construct's clause, with no copies yet.
Reductions getReductions(ModuleBuilder &builder, mlir::Operation *construct);

/// Makes the private copies, puts them in the place of the construct's
/// arguments, and removes the clause.
Reductions startReductions(ModuleBuilder &builder, mlir::Operation *construct);

/// Combines the copy into the original, with no regard for other threads.
void combineCopy(ModuleBuilder &builder, mlir::Location loc,
                 Reduction reduction);
void destroyCopy(ModuleBuilder &builder, mlir::Location loc,
                 Reduction reduction);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REDUCTIONCOPIES_H
