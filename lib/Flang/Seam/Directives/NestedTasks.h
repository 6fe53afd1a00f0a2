//===- NestedTasks.h - What a task copies for its constructs ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIRECTIVES_NESTEDTASKS_H
#define SPRUCE_DIRECTIVES_NESTEDTASKS_H

#include "flang/Semantics/semantics.h"

namespace spruce::seam {

/// Calls `resolve`, which gives variables their data-sharing attributes, and
/// has each task copy the private variables that only its inner constructs use.
void resolveWithNestedTasks(Fortran::semantics::SemanticsContext &context,
                            Fortran::parser::Program &program,
                            llvm::function_ref<void()> resolve);

} // namespace spruce::seam

#endif // SPRUCE_DIRECTIVES_NESTEDTASKS_H
