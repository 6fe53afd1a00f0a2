//===- Marks.h - What the seam tells the passes of synchronization --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SYNCHRONIZATION_MARKS_H
#define SPRUCE_SYNCHRONIZATION_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace spruce::openmp {

/// The operands of an `omp.ordered` are words: an index for each ordered loop,
/// and then the lower bound, upper bound and step of each that is not
/// collapsed. With this mark, it means the iteration before the one with those
/// indices.
constexpr llvm::StringLiteral previousIterationAttribute = "spruce.previous";

/// On `omp.loop_nest` and `omp.sections`: the unique names of the LASTPRIVATE
/// variables that are CONDITIONAL.
constexpr llvm::StringLiteral conditionalAttribute = "spruce.conditional";

} // namespace spruce::openmp

#endif // SPRUCE_SYNCHRONIZATION_MARKS_H
