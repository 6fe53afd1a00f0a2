//===- Passes.h - All the optimizer's passes, for other tools -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_TRANSFORMS_PASSES_H
#define SPRUCE_TRANSFORMS_PASSES_H

#include "spruce/Arrays/Passes.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Intrinsics/Passes.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Memory/Passes.h"
#include "spruce/Records/Passes.h"

namespace spruce {

inline void registerTransformsPasses() {
  registerArraysPasses();
  registerCallsPasses();
  registerFlangPasses();
  registerIntrinsicsPasses();
  registerLoopsPasses();
  registerMemoryPasses();
  registerRecordsPasses();
}

} // namespace spruce

#endif // SPRUCE_TRANSFORMS_PASSES_H
