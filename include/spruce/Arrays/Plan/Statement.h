//===- Statement.h - What a sweep reads and writes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ARRAYS_PLAN_STATEMENT_H
#define SPRUCE_ARRAYS_PLAN_STATEMENT_H

#include "spruce/Analysis/DependenceGraph.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Dialect/SpruceOps.h"

namespace spruce {

/// The array, made before the statement, that an access takes its elements of.
struct Operand {
  /// Null if there is no such array whose extent in memory can be asked for.
  mlir::Value variable = {};
  /// The access is to the variable's element at the statement's own indices.
  bool isElementwise = false;
};

struct StatementAccess : Access {
  Operand operand;
  /// The access decides which elements are assigned, rather than their value.
  bool inMask = false, inAddress = false;
};

struct Statement {
  Statement(SweepOp sweep, MemoryAnalysis &analysis);

  SweepOp sweep;
  llvm::SmallVector<LinearForm, 3> extents;
  StatementAccess store;
  /// Every other access.
  llvm::SmallVector<StatementAccess, 0> uses;
  /// Whether no two indices, masked or not, assign the same element.
  bool isOneToOne;
  /// Whether the indices do nothing but pick the elements of `Operand`s.
  bool isElementwise;
  /// If the statement only copies an array of the same type, that array.
  mlir::Value copiedVariable;

  /// The number of elements, if it is a constant.
  std::optional<int64_t> getSize() const;
};

/// As the other `getDependence`, but with only those tests that can be made
/// before the statements, and with tests of the operands' addresses.
Dependence getDependence(const StatementAccess &first,
                         const StatementAccess &second,
                         llvm::ArrayRef<LinearForm> extents, bool isOneToOne);

/// Whether code before every sweep that `form` came from can compute it.
bool isKnownBeforehand(const LinearForm &form);

} // namespace spruce

#endif // SPRUCE_ARRAYS_PLAN_STATEMENT_H
