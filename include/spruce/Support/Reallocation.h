//===- Reallocation.h - Allocation on assignment --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_REALLOCATION_H
#define SPRUCE_SUPPORT_REALLOCATION_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Gives the allocatable left side of `assign` the shape and length of `value`,
/// if it lacks them, and then calls `store` on its data. With `freesLate`, the
/// old data lives until that is done.
void emitReallocation(CodeBuilder &builder, hlfir::AssignOp assign,
                      hlfir::Entity value, bool freesLate,
                      llvm::function_ref<void(hlfir::Entity)> store);

} // namespace spruce

#endif // SPRUCE_SUPPORT_REALLOCATION_H
