//===- Mirrors.h - Statements that exchange elements ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ARRAYS_PLAN_MIRRORS_H
#define SPRUCE_LIB_ARRAYS_PLAN_MIRRORS_H

#include "spruce/Arrays/Plan/Plan.h"

namespace spruce {

/// Adds to `guard` that `form`, which is known beforehand, is zero.
void requireZero(const LinearForm &form, Guard &guard);

/// Whether each of `uses` reads the element that is assigned at the mirror
/// image of its own indices, by one reversal or one transposition. If so, this
/// fills in `plan`'s dimensions, and the tests that this hangs on.
bool findMirror(const Statement &statement,
                llvm::ArrayRef<const StatementAccess *> uses,
                StatementPlan &plan);

} // namespace spruce

#endif // SPRUCE_LIB_ARRAYS_PLAN_MIRRORS_H
