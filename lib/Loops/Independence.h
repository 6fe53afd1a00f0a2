//===- Independence.h - Tell LLVM what a schedule proved --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_LOOPS_INDEPENDENCE_H
#define SPRUCE_LIB_LOOPS_INDEPENDENCE_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Spares LLVM's vectorizer its own overlap tests, for the loads of `loop` and
/// the stores and assignments in `statements`. A store that is left out, such
/// as one to scratch space, voids the promise.
void promiseIndependence(fir::DoLoopOp loop,
                         llvm::ArrayRef<mlir::Operation *> statements);

} // namespace spruce

#endif // SPRUCE_LIB_LOOPS_INDEPENDENCE_H
