//===- Guards.h - Code for run-time tests ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_EMIT_GUARDS_H
#define SPRUCE_EMIT_GUARDS_H

#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Plan/Plan.h"

namespace spruce {

/// Computes a form for which `isKnownBeforehand` holds.
mlir::Value emitForm(CodeBuilder &builder, const LinearForm &form);

mlir::Value emitGuard(CodeBuilder &builder, const Guard &guard);

/// Where a variable lies in memory. All but the extents count bytes.
struct Layout {
  Layout(CodeBuilder &builder, mlir::Value variable);

  mlir::Value address, elementSize;
  Values extents, strides;
};

/// Whether two variables share no byte.
mlir::Value emitDisjoint(CodeBuilder &builder, const Layout &a,
                         const Layout &b);

} // namespace spruce

#endif // SPRUCE_EMIT_GUARDS_H
