//===- Elementals.h - Inlining of elemental expressions -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_ELEMENTALS_H
#define SPRUCE_SUPPORT_ELEMENTALS_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Whether `user` needs only the shape, length or lifetime of an expression.
bool ignoresElements(mlir::Operation *user);

/// Whether the element that `apply` asks for can be computed in its place.
bool canInlineAt(hlfir::ApplyOp apply);

/// Computes each element where it is asked for, and erases `elemental`. All its
/// users must be ones for which one of the above holds.
void inlineElemental(hlfir::ElementalOp elemental);

} // namespace spruce

#endif // SPRUCE_SUPPORT_ELEMENTALS_H
