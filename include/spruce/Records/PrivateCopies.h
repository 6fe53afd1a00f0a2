//===- PrivateCopies.h - Private copies of records --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RECORDS_PRIVATECOPIES_H
#define SPRUCE_RECORDS_PRIVATECOPIES_H

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace spruce {

class CodeBuilder;

/// Makes `recipe` finalize its copy and free the copy's parts, unless it does.
void destroyPrivateCopy(mlir::omp::PrivateClauseOp recipe);

/// Adds a polymorphic `variable` to `clauses`. Its copy gets the original's
/// dynamic type and, with `takesValue`, its value.
void privatizePolymorphic(fir::FirOpBuilder &builder, mlir::Value variable,
                          llvm::StringRef name, bool takesValue,
                          mlir::omp::PrivateClauseOps &clauses);

/// Allocates `copy` with the dynamic type and the bounds of `original`.
void allocateLike(CodeBuilder &builder, mlir::Value copy, mlir::Value original);

} // namespace spruce

#endif // SPRUCE_RECORDS_PRIVATECOPIES_H
