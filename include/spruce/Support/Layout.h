//===- Layout.h - Where a variable lies in memory -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_LAYOUT_H
#define SPRUCE_SUPPORT_LAYOUT_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Where a variable lies in memory. All but the extents count bytes.
struct Layout {
  Layout() = default;
  Layout(CodeBuilder &builder, mlir::Value variable);

  mlir::Value address, elementSize;
  Values extents, strides;
};

/// Whether two variables share no byte.
mlir::Value emitDisjoint(CodeBuilder &builder, const Layout &a,
                         const Layout &b);

/// Extents with which a nest that only takes elements of `variables` covers the
/// same elements, but with the leading dimensions that are contiguous in all of
/// them run as one: the first index then goes past its own extent.
Values collapseExtents(CodeBuilder &builder, mlir::ValueRange extents,
                       mlir::ValueRange variables);

} // namespace spruce

#endif // SPRUCE_SUPPORT_LAYOUT_H
