//===- Requests.h - What the seam asks of the passes on directives --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_REQUESTS_H
#define SPRUCE_OPENMP_REQUESTS_H

#include "mlir/IR/BuiltinOps.h"
#include "spruce/OpenMP/Selectors.h"

namespace spruce::openmp {

/// A DECLARE VARIANT directive. The names are those of the IR.
struct ProcedureVariant {
  std::string base, variant;
  Selector selector;
};
/// Turns each call of a base procedure into one of its best variant.
void selectVariants(mlir::ModuleOp module,
                    llvm::ArrayRef<ProcedureVariant> variants);

/// On a PARALLEL that stands for a SCOPE. The value says whether threads wait.
constexpr llvm::StringLiteral scopeAttribute = "spruce.scope";

/// An allocator's handle and an alignment. Both are integers, or null.
struct Placement {
  mlir::Value allocator, alignment;
};
/// Asks that `variable` be so placed from the insertion point on. For a
/// pointer, that is the target that it has just been allocated.
void requestPlacement(mlir::OpBuilder &builder, mlir::Location loc,
                      mlir::Value variable, Placement placement);
/// The same for the private copies under `op` of the variable `name`.
void placePrivateCopies(mlir::Operation *op, llvm::StringRef name,
                        Placement placement);
/// The same for a static variable.
void placeGlobal(mlir::Operation *global, mlir::Location loc,
                 Placement placement);

} // namespace spruce::openmp

#endif // SPRUCE_OPENMP_REQUESTS_H
