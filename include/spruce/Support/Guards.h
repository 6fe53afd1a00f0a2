//===- Guards.h - Run-time tests of overlap -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_GUARDS_H
#define SPRUCE_SUPPORT_GUARDS_H

#include "spruce/Analysis/DependenceGraph.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/TripPreview.h"

namespace spruce {

/// Computes a form that is known ahead of its statement. Or else `ahead` gives
/// the values of its symbols, ahead of a loop.
mlir::Value emitForm(CodeBuilder &builder, const LinearForm &form,
                     TripPreview *ahead = nullptr);

mlir::Value emitGuard(CodeBuilder &builder, const Guard &guard,
                      TripPreview *ahead = nullptr);

/// Runs `usual` if `guard` and `condition` hold, as they usually do.
void emitGuarded(CodeBuilder &builder, const Guard &guard,
                 mlir::Value condition, llvm::function_ref<void()> usual,
                 llvm::function_ref<void()> otherwise);

} // namespace spruce

#endif // SPRUCE_SUPPORT_GUARDS_H
