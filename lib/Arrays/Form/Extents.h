//===- Extents.h - Extents whose ends move together -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ARRAYS_FORM_EXTENTS_H
#define SPRUCE_LIB_ARRAYS_FORM_EXTENTS_H

#include "spruce/Analysis/ModuleFacts.h"

namespace spruce {

/// Computes the extent of `a(i:i+k)`, and the length of `do j = i, i+k`,
/// without `i`. LLVM cannot, since it allows for the sum's wrapping around.
void simplifyExtents(mlir::func::FuncOp procedure, const ModuleFacts &facts);

} // namespace spruce

#endif // SPRUCE_LIB_ARRAYS_FORM_EXTENTS_H
