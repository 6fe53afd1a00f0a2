//===- CallGraph.h - What device code can reach ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_CALLGRAPH_H
#define SPRUCE_LIB_OPENMP_CALLGRAPH_H

#include "Support.h"
#include "llvm/ADT/MapVector.h"

namespace spruce::openmp {

/// The procedures, globals and recipes to which code refers.
class CallGraph {
public:
  struct Reference {
    mlir::Operation *symbol;
    mlir::Operation *user;
  };

  /// How something was first reached. A root has neither member.
  struct Path {
    mlir::Operation *from = nullptr;
    mlir::Operation *user = nullptr;
  };
  using Reached = llvm::MapVector<mlir::Operation *, Path>;

  CallGraph(mlir::ModuleOp module, mlir::SymbolTable &symbols);

  /// Searches breadth first, so each path is a shortest one. A root is a symbol
  /// or a target region.
  Reached reach(llvm::ArrayRef<mlir::Operation *> roots);

private:
  using References = llvm::SmallVector<Reference, 0>;

  const References &getReferences(mlir::Operation *code);
  void addBindings(fir::DispatchOp dispatch, References &found);
  void addSpecialProcedures(mlir::Type type, mlir::Operation *user,
                            llvm::DenseSet<mlir::Type> &visited,
                            References &found);

  mlir::SymbolTable &symbols;
  llvm::StringMap<llvm::SmallVector<fir::DTEntryOp>> bindingsByName;
  llvm::DenseMap<mlir::Operation *, References> references;
};

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_CALLGRAPH_H
