//===- TaskloopPatterns.h - Free what a TASKLOOP never runs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_LLVM_TASKLOOPPATTERNS_H
#define SPRUCE_LIB_LLVM_TASKLOOPPATTERNS_H

#include "llvm/IR/PassManager.h"

namespace spruce {

/// libomp copies the tasks of a TASKLOOP from a pattern, which it does not run.
/// LLVM frees private variables only at the end of a task's body, so this has
/// each pattern run that body with no iterations.
struct FreeTaskloopPatterns : llvm::PassInfoMixin<FreeTaskloopPatterns> {
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

} // namespace spruce

#endif // SPRUCE_LIB_LLVM_TASKLOOPPATTERNS_H
