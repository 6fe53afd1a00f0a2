//===- Accumulations.h - Scalars into which a loop reduces ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_ACCUMULATIONS_H
#define SPRUCE_PARALLEL_ACCUMULATIONS_H

#include "spruce/Analysis/Access.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce::parallel {

/// A scalar that a loop only ever combines with other values, by one
/// associative operation.
struct Accumulation {
  enum class Kind {
    Sum,
    Product,
    Maximum,
    Minimum,
    /// As `if (x > most) most = x`, which keeps a NaN that it starts from.
    FirstGreatest,
    FirstLeast,
    And,
    Or,
    Differ,
    Agree
  };

  /// From all the `accesses` to one variable.
  static std::optional<Accumulation> match(llvm::ArrayRef<Access> accesses);

  /// Whether the result depends on the order of the terms.
  bool rounds() const;
  /// What a part of the loop starts from, if the whole starts from `initial`.
  mlir::Value start(CodeBuilder &builder, mlir::Value initial) const;
  mlir::Value combine(CodeBuilder &builder, mlir::Value a, mlir::Value b) const;

  mlir::Value variable;
  Kind kind;
};

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_ACCUMULATIONS_H
