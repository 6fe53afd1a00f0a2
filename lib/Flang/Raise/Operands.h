//===- Operands.h - Between Flang's operands and an intrinsic's -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_FLANG_RAISE_OPERANDS_H
#define SPRUCE_LIB_FLANG_RAISE_OPERANDS_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// HLFIR's operation for an intrinsic function.
struct IntrinsicOperation {
  llvm::StringRef operation, function;
  /// Those of its operands, with spaces between.
  llvm::StringRef keywords;
};
/// Null if `operation` names none.
const IntrinsicOperation *findIntrinsicOperation(llvm::StringRef operation);

/// The Fortran entity behind a descriptor that is passed to the runtime: the
/// expression, if it was stored only for that. Null if it is absent.
mlir::Value recoverOperand(mlir::Value descriptor);

/// The string of `length` characters at an address that lowering has retyped.
mlir::Value recoverString(CodeBuilder &builder, mlir::Value address,
                          mlir::Value length);

/// Leaves out the `arguments` that are null.
using Arguments = llvm::SmallVector<std::pair<llvm::StringRef, mlir::Value>>;
IntrinsicOp makeIntrinsic(CodeBuilder &builder, llvm::StringRef function,
                          mlir::Type type, const Arguments &arguments,
                          mlir::StringAttr origin = {});

} // namespace spruce

#endif // SPRUCE_LIB_FLANG_RAISE_OPERANDS_H
