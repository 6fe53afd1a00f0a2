//===- Callees.h - Procedures that several threads may run at once --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_CALLEES_H
#define SPRUCE_PARALLEL_CALLEES_H

#include "spruce/Analysis/MemoryAnalysis.h"

namespace spruce::parallel {

/// Looks into the procedures of this file, which need not be PURE.
class Callees {
public:
  explicit Callees(const ModuleFacts &facts) : facts(facts) {}

  /// Whether `call` has no effect but its accesses, and no state of its own.
  bool isReentrant(fir::CallOp call);
  /// Narrows an access that a call, or a copy of bytes, makes to an argument,
  /// to what the callee's interface and body allow.
  void refine(Access &access, MemoryAnalysis &analysis);

private:
  bool mayWrite(mlir::func::FuncOp callee, unsigned number);

  const ModuleFacts &facts;
  llvm::DenseMap<mlir::Operation *, bool> reentrant;
  llvm::DenseMap<mlir::Value, bool> written;
};

/// Whether `op` only marks a depth of the stack, or returns to one.
inline bool movesStack(mlir::Operation *op) {
  return llvm::isa<mlir::LLVM::StackSaveOp, mlir::LLVM::StackRestoreOp>(op);
}

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_CALLEES_H
