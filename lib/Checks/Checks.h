//===- Checks.h - The kinds of check that -fcheck adds --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CHECKS_CHECKS_H
#define SPRUCE_LIB_CHECKS_CHECKS_H

#include "spruce/Support/Checker.h"

namespace spruce {

void checkSubscripts(hlfir::DesignateOp designate, MemoryAnalysis &analysis);
void checkShapes(mlir::Operation *op, MemoryAnalysis &analysis);
void checkPointers(mlir::Operation *op, MemoryAnalysis &analysis);

} // namespace spruce

#endif // SPRUCE_LIB_CHECKS_CHECKS_H
