//===- Branches.h - From forward branches to IF constructs ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_INLINE_BRANCHES_H
#define SPRUCE_LIB_CALLS_INLINE_BRANCHES_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// The blocks of a procedure that only branches forward, as RETURN, STOP and
/// SELECT CASE do. Analyses and fusion need them as one block of nested fir.if.
class Branches {
public:
  /// Fails on a loop of branches, and on the rarer kinds of branch.
  static std::optional<Branches> match(mlir::Region &body);

  /// Calls `visit` for each copy of a block that `emit` would make, for as long
  /// as that returns true. Returns whether it always did.
  bool forEachCopy(llvm::function_ref<bool(mlir::Block &)> visit) const {
    return forEachCopy(entry, nullptr, visit);
  }
  /// Copies the code, and returns the results of the procedure.
  Values emit(CodeBuilder &builder, mlir::IRMapping &mapping) const;

private:
  bool forEachCopy(mlir::Block *from, mlir::Block *to,
                   llvm::function_ref<bool(mlir::Block &)> visit) const;
  void emit(CodeBuilder &builder, mlir::Block *from, mlir::Block *to,
            mlir::IRMapping &mapping) const;
  void emitArms(CodeBuilder &builder, mlir::Operation *branch, unsigned first,
                const mlir::IRMapping &mapping) const;

  mlir::Block *entry = nullptr, *exit = nullptr;
  /// For each block, the first other one that lies on all its ways to the exit.
  llvm::DenseMap<mlir::Block *, mlir::Block *> joins;
};

} // namespace spruce

#endif
