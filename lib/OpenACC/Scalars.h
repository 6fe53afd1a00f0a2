//===- Scalars.h - Where a scalar is defined and read ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENACC_SCALARS_H
#define SPRUCE_LIB_OPENACC_SCALARS_H

#include "Variables.h"
#include "mlir/IR/Dominance.h"
#include "spruce/Analysis/ModuleFacts.h"

namespace spruce::openacc {

/// The uses of a scalar by its own name, in one construct or procedure.
class ScalarUses {
public:
  using Operations = llvm::SmallVector<mlir::Operation *>;

  ScalarUses(Variable variable, mlir::Operation *scope,
             const ModuleFacts &facts, mlir::DominanceInfo &dominance);

  bool mayChange() const {
    return !assignments.empty() || isPassed || isAtomic;
  }

  /// The reads that may find what `writer` left, or for one inside `writer`,
  /// what an earlier trip or run of it left.
  Operations findReadsAfter(mlir::Operation *writer) const;

  /// Whether each pass through `block` assigns the variable.
  bool isAlwaysAssigned(mlir::Block *block) const;

  /// Whether one of `reads` decides what is assigned, or whether it is.
  bool feedsAssignment(llvm::ArrayRef<mlir::Operation *> reads) const;

  Operations assignments;
  /// Whether something else gets its address, and may change it.
  bool isPassed = false;
  /// Whether it is the location of an atomic operation.
  bool isAtomic = false;

private:
  bool hides(mlir::Operation *definition, mlir::Operation *writer,
             mlir::Operation *read) const;

  mlir::Operation *scope;
  mlir::DominanceInfo &dominance;
  Operations reads;
  /// The assignments, and the branches with one of these on either side.
  llvm::SetVector<mlir::Operation *> definitions;
};

} // namespace spruce::openacc

#endif // SPRUCE_LIB_OPENACC_SCALARS_H
