//===- Guards.h - Run-time tests of overlap -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ARRAYS_EMIT_GUARDS_H
#define SPRUCE_LIB_ARRAYS_EMIT_GUARDS_H

#include "spruce/Analysis/DependenceGraph.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Computes a form for which `isKnownBeforehand` holds.
mlir::Value emitForm(CodeBuilder &builder, const LinearForm &form);

mlir::Value emitGuard(CodeBuilder &builder, const Guard &guard);

/// Runs `usual` if `guard` and `condition` hold, as they usually do.
void emitGuarded(CodeBuilder &builder, const Guard &guard,
                 mlir::Value condition, llvm::function_ref<void()> usual,
                 llvm::function_ref<void()> otherwise);

} // namespace spruce

#endif // SPRUCE_LIB_ARRAYS_EMIT_GUARDS_H
