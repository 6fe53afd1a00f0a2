//===- Passes.h - The OpenMP passes ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_PASSES_H
#define SPRUCE_OPENMP_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace spruce {

/// Ends each warning of `spruce-concurrent-to-openmp`.
constexpr llvm::StringLiteral concurrentWarningTag =
    "[-fdo-concurrent-to-openmp]";

/// These end the remarks on transfers.
constexpr llvm::StringLiteral offloadRemarkTag = "[-Rpass=spruce-offload]";
constexpr llvm::StringLiteral missedOffloadRemarkTag =
    "[-Rpass-missed=spruce-offload]";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "spruce/OpenMP/Passes.h.inc"

} // namespace spruce

#endif // SPRUCE_OPENMP_PASSES_H
