//===- OpenMPCalls.h - Repairs to the calls of libomp ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_LLVM_OPENMPCALLS_H
#define SPRUCE_LIB_LLVM_OPENMPCALLS_H

#include "llvm/IR/Module.h"

namespace spruce {

/// Sends some calls to the embedded routines that stand in for them.
void redirectOpenMPCalls(llvm::Module &module);

/// Completes what LLVM emits for DETACH. Returns whether there is any.
bool repairDetachedTasks(llvm::Module &module);

} // namespace spruce

#endif // SPRUCE_LIB_LLVM_OPENMPCALLS_H
