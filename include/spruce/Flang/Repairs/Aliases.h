//===- Aliases.h - A second opinion on Flang's aliases --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_REPAIRS_ALIASES_H
#define SPRUCE_FLANG_REPAIRS_ALIASES_H

#include "mlir/IR/Value.h"

namespace spruce {

/// For the seam, while spruce-lower-ordered-assignments runs: whether two
/// addresses may overlap, for any values of their subscripts.
bool mayOverlapInOrderedAssignment(mlir::Value a, mlir::Value b);

} // namespace spruce

#endif // SPRUCE_FLANG_REPAIRS_ALIASES_H
