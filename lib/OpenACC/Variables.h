//===- Variables.h - Second names and private copies ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENACC_VARIABLES_H
#define SPRUCE_LIB_OPENACC_VARIABLES_H

#include "../OpenMP/Regions/Constructs.h"

namespace spruce::openacc {

using Variable = hlfir::DeclareOp;

/// Whether `variable` is a number or a logical, and has no descriptor.
bool isScalar(Variable variable);
inline bool isOptional(Variable variable) {
  return llvm::cast<fir::FortranVariableOpInterface>(*variable).isOptional();
}
inline bool isPointer(Variable variable) {
  return fir::isPointerType(variable.getBase().getType());
}

/// The variable that `address` is a part of, or null.
Variable getRoot(mlir::Value address);

/// The operations inside `scope` that use `variable`.
llvm::SmallVector<mlir::Operation *> getUsers(Variable variable,
                                              mlir::Operation *scope);
/// The variables that are declared outside `scope` and used in it.
llvm::SetVector<Variable> getOuterVariables(mlir::Operation *scope);

/// Declares a variable like `variable` at another `address`.
Variable redeclare(CodeBuilder &builder, Variable variable,
                   mlir::Value address);
/// Has `users` take `other` for `variable`.
void substitute(Variable variable, Variable other,
                llvm::ArrayRef<mlir::Operation *> users);

/// What keeps `variable` from having a private copy, or nothing.
llvm::StringRef findObstacleToCopy(Variable variable);

struct Copy {
  Variable variable;
  /// Whether its data is on the heap.
  bool isAllocated = false;
};

/// Makes a private copy of `variable` for its uses in `scope`. A pointer gets
/// data of its own, unless `scope` may associate it.
Copy privatize(CodeBuilder &builder, Variable variable, mlir::Operation *scope,
               bool keepsValue);
void destroy(CodeBuilder &builder, const Copy &copy);

/// The data of `variable`, behind its descriptor if it has one.
Entity getData(CodeBuilder &builder, Variable variable);

} // namespace spruce::openacc

#endif // SPRUCE_LIB_OPENACC_VARIABLES_H
