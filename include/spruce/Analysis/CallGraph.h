//===- CallGraph.h - Who calls whom ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_CALLGRAPH_H
#define SPRUCE_ANALYSIS_CALLGRAPH_H

#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"

namespace spruce {

/// The procedures, globals and recipes to which code refers: by name, through a
/// binding, or as the final procedure or defined assignment of a type. Answers
/// are cached, so an instance must not outlive the IR that it has seen.
class CallGraph {
public:
  struct Reference {
    mlir::Operation *symbol;
    mlir::Operation *user;
  };
  using References = llvm::SmallVector<Reference, 0>;

  /// How something was first reached. A root has neither member.
  struct Path {
    mlir::Operation *from = nullptr;
    mlir::Operation *user = nullptr;
  };
  using Reached = llvm::MapVector<mlir::Operation *, Path>;

  CallGraph(mlir::ModuleOp module, mlir::SymbolTable &symbols);

  /// `code` is a symbol, or a region of one. The next call may move the result.
  const References &getReferences(mlir::Operation *code);

  /// Searches breadth first, so each path is a shortest one. What a `isLeaf`
  /// symbol refers to is not followed.
  Reached reach(llvm::ArrayRef<mlir::Operation *> roots,
                llvm::function_ref<bool(mlir::Operation *)> isLeaf);

private:
  void addBindings(fir::DispatchOp dispatch, References &found);
  void addSpecialProcedures(mlir::Type type, mlir::Operation *user,
                            llvm::DenseSet<mlir::Type> &visited,
                            References &found);

  mlir::SymbolTable &symbols;
  llvm::StringMap<llvm::SmallVector<fir::DTEntryOp>> bindingsByName;
  llvm::DenseMap<mlir::Operation *, References> references;
};

/// Whether anything but declarations and dead code depends on `value`.
bool isUsed(mlir::Value value);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_CALLGRAPH_H
