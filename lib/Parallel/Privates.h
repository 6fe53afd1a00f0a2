//===- Privates.h - Variables that each thread may have its own of --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_PRIVATES_H
#define SPRUCE_PARALLEL_PRIVATES_H

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Dialect/SpruceOps.h"

namespace spruce::parallel {

/// Whether every read among `accesses`, which are those of `nest` to one
/// scalar, follows a definition in the same iteration.
bool isDefinedFirst(NestOp nest, llvm::ArrayRef<Access> accesses);

/// Whether each iteration is certain to define that scalar.
bool isAlwaysDefined(NestOp nest, llvm::ArrayRef<Access> accesses);

/// Whether nothing can read the value that `nest` leaves in `scalar`.
bool isDeadAfter(NestOp nest, mlir::Value scalar, MemoryAnalysis &analysis);

/// Whether no iteration of `nest` can see what another, or any code outside,
/// has left in the storage that `accesses` share.
bool isScratch(NestOp nest, llvm::ArrayRef<Access> accesses,
               MemoryAnalysis &analysis);

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_PRIVATES_H
