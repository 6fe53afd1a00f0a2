//===- Leaves.h - WHERE and FORALL as sweeps ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_REPAIRS_LEAVES_H
#define SPRUCE_FLANG_REPAIRS_LEAVES_H

#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// The variable that `assign` defines, or an element of it.
mlir::Value getAssignedVariable(hlfir::RegionAssignOp assign);

/// The entity that a leaf region of an assignment or a mask yields.
hlfir::Entity getLeafResult(mlir::Region &leaf);

/// Whether `assign` is an intrinsic assignment of plain data.
bool isPlain(hlfir::RegionAssignOp assign, const ModuleFacts &facts);

/// The text that -Warray-temporaries gives for a mask that stays in memory.
constexpr llvm::StringLiteral storedMaskReason =
    "it holds a mask, since the masked statements cannot share one loop";

} // namespace spruce

#endif // SPRUCE_FLANG_REPAIRS_LEAVES_H
