//===- Arguments.h - An actual argument and its dummy ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_ARGUMENTS_H
#define SPRUCE_LIB_CALLS_ARGUMENTS_H

#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// An argument that is copied unless it is contiguous, and that goes to a
/// procedure whose body is in this file.
struct CopiedArgument {
  /// Also moves the copy down to the call, where the other arguments are known.
  static std::optional<CopiedArgument> match(hlfir::CopyInOp copy,
                                             const ModuleFacts &facts);

  /// The extents of an explicit-shape dummy, computed as the callee will. None
  /// if that cannot be done before the call.
  Values emitDummyExtents(CodeBuilder &builder);

  fir::CallOp call;
  unsigned number;
  hlfir::DeclareOp dummy;
  /// From the copy to the call's operand.
  llvm::SmallVector<mlir::Operation *, 3> chain;
};

/// The copy-out that ends `copy`, if that is all that asks whether it was made.
hlfir::CopyOutOp getCopyOut(hlfir::CopyInOp copy);

/// The variable that an actual argument describes, or is a part of.
mlir::Value findViewedVariable(mlir::Value argument);

/// The hlfir.associate or hlfir.copy_in that gives `argument`, if one does.
mlir::Operation *findArgumentCopy(mlir::Value argument);

/// Whether nothing that is done with `variable` counts on its being contiguous.
bool ignoresLayout(mlir::Value variable);

/// A twin is a copy of a procedure, for calls whose arguments have a property.
bool canHaveTwin(mlir::func::FuncOp callee);
mlir::func::FuncOp makeTwin(mlir::func::FuncOp callee, llvm::StringRef name,
                            mlir::SymbolTable &symbols);

} // namespace spruce

#endif // SPRUCE_LIB_CALLS_ARGUMENTS_H
