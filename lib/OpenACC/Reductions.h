//===- Reductions.h - The operators of REDUCTION --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENACC_REDUCTIONS_H
#define SPRUCE_LIB_OPENACC_REDUCTIONS_H

#include "Variables.h"

namespace spruce::openacc {

/// The last four are for integers, by bits, and for logicals.
enum class Operator { Add, Multiply, Max, Min, And, Or, Differ, Agree };

struct Reduction {
  Variable variable;
  Operator op;
  /// Whether the clause names only a part of the variable.
  bool isPartial = false;
};
using Reductions = llvm::SmallVector<Reduction, 2>;

/// The item of `list` for `variable`, or null.
const Reduction *findReduction(const Reductions &list, Variable variable);

/// The `omp.declare_reduction` for a scalar.
mlir::SymbolRefAttr getRecipe(CodeBuilder &builder, Reduction reduction);

/// Makes a copy for the uses in `scope`, and gives it the operator's identity.
Copy startReduction(CodeBuilder &builder, Reduction reduction,
                    mlir::Operation *scope);
/// Combines `copy` into the variable. With `isShared`, other threads may be
/// doing so too.
void finishReduction(CodeBuilder &builder, Reduction reduction, Variable copy,
                     bool isShared);

} // namespace spruce::openacc

#endif // SPRUCE_LIB_OPENACC_REDUCTIONS_H
