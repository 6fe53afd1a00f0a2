//===- Passes.h - The calling-convention passes ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ABI_PASSES_H
#define SPRUCE_ABI_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace spruce {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "spruce/ABI/Passes.h.inc"

} // namespace spruce

#endif // SPRUCE_ABI_PASSES_H
