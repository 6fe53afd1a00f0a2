//===- Passes.h - The passes on storage -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_MEMORY_PASSES_H
#define SPRUCE_MEMORY_PASSES_H

#include "spruce/Transforms/Passes.h"

namespace spruce {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "spruce/Memory/Passes.h.inc"

} // namespace spruce

#endif // SPRUCE_MEMORY_PASSES_H
