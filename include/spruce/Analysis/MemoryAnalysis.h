//===- MemoryAnalysis.h - From IR to forms and accesses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_MEMORYANALYSIS_H
#define SPRUCE_ANALYSIS_MEMORYANALYSIS_H

#include "spruce/Analysis/Access.h"
#include "spruce/Analysis/ModuleFacts.h"

namespace spruce {

/// Describes integers as linear forms, and operations by their accesses. The
/// indices of every spruce.sweep are the same symbols, so that neighbouring
/// statements can be compared. Answers are cached: an instance must not be used
/// once IR that it has seen is erased.
class MemoryAnalysis {
public:
  explicit MemoryAnalysis(const ModuleFacts &facts) : facts(facts) {}

  const ModuleFacts &getFacts() const { return facts; }
  SymbolPool &getSymbols() { return symbols; }

  LinearForm getForm(mlir::Value integer);
  LinearForm getLowerBound(mlir::Value array, unsigned dimension);
  LinearForm getExtent(mlir::Value array, unsigned dimension);

  /// A read of the variable or stored expression `address`.
  Access getAccess(mlir::Value address);

  /// What `op` and all that it holds may read and write, apart from storage
  /// that they allocate themselves.
  llvm::SmallVector<Access, 0> getAccesses(mlir::Operation *op);
  llvm::SmallVector<Access, 0> getAccesses(mlir::Region &region);

  /// Whether `op` has the same effect just before `destination`, which is later
  /// in the same block.
  bool canSink(mlir::Operation *op, mlir::Operation *destination);
  /// Whether it does anywhere inside `destination`. A sweep's own store does
  /// not count, since it comes after all that its regions read.
  bool canSinkInto(mlir::Operation *op, mlir::Operation *destination);

  /// Whether `op` can neither fault nor trap, and so may run where the source
  /// would not run it. That says nothing of whether it gives the same value.
  bool canSpeculate(mlir::Operation *op);

private:
  /// A dimension of an array section: the subscript that it runs along.
  struct OpenDimension {
    unsigned step, subscript;
    LinearForm first = 0, stride = 1;
  };
  struct Designator {
    Access access;
    llvm::SmallVector<OpenDimension, 2> open = {};
    /// The type of its elements, where the path is known to lead to those.
    mlir::Type elementType = {};
    /// A component was selected on the way, whether or not the path shows it.
    bool isComponent = false;
    /// A conversion on the way hid that the storage may hold descriptors.
    bool isRetyped = false;

    void enterObject(mlir::Type type);
    void restartAt(mlir::Value view);
  };

  LinearForm computeForm(mlir::Value integer);
  std::optional<LinearForm> computeArithmetic(mlir::Operation *op);
  std::optional<LinearForm> computeLoad(fir::LoadOp load);
  LinearForm getDescriptorField(Symbol::Kind field, mlir::Value box,
                                unsigned dimension);

  Designator trace(mlir::Value address);
  Designator computeTrace(mlir::Value address);
  Designator traceArgument(mlir::BlockArgument argument);
  Designator traceDeclare(mlir::Operation *op);
  Designator traceDesignate(mlir::Operation *op);
  Designator traceLoad(fir::LoadOp load);
  Designator traceView(mlir::Value view, mlir::Value source, mlir::Value shape);

  void addAccesses(mlir::Operation *op, llvm::SmallVectorImpl<Access> &list);
  void addCallAccesses(fir::CallOp call, llvm::SmallVectorImpl<Access> &list);

  const ModuleFacts &facts;
  SymbolPool symbols;
  llvm::DenseMap<mlir::Value, LinearForm> forms;
  llvm::DenseMap<mlir::Value, Designator> designators;
};

/// The extents in a fir.shape or fir.shape_shift; none for any other value.
llvm::SmallVector<mlir::Value> getShapeExtents(mlir::Value shape);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_MEMORYANALYSIS_H
