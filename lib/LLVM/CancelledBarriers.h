//===- CancelledBarriers.h - Barriers in a region that CANCEL ends --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_LLVM_CANCELLEDBARRIERS_H
#define SPRUCE_LIB_LLVM_CANCELLEDBARRIERS_H

#include "llvm/IR/PassManager.h"

namespace spruce {

/// Has each thread of a cancelled parallel region pass just one more barrier.
struct MatchCancelledBarriers : llvm::PassInfoMixin<MatchCancelledBarriers> {
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace spruce

#endif // SPRUCE_LIB_LLVM_CANCELLEDBARRIERS_H
