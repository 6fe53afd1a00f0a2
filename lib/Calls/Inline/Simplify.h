//===- Simplify.h - Keep a body's scalars in values -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_INLINE_SIMPLIFY_H
#define SPRUCE_LIB_CALLS_INLINE_SIMPLIFY_H

#include "mlir/IR/PatternMatch.h"
#include "spruce/Analysis/ModuleFacts.h"

namespace spruce {

/// In a procedure of one block, gives each load of a scalar the value that is
/// known for it, folds constants and branches on them, and erases what is
/// unused. A scalar that stays in memory is declared where its value starts.
void simplifyBody(mlir::func::FuncOp body, const ModuleFacts &facts);

/// Leaves only the code that runs, if the condition is a constant.
mlir::LogicalResult foldBranch(fir::IfOp branch, mlir::RewriterBase &rewriter);

} // namespace spruce

#endif
