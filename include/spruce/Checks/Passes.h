//===- Passes.h - The passes for run-time safety ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_CHECKS_PASSES_H
#define SPRUCE_CHECKS_PASSES_H

#include "spruce/Transforms/Passes.h"

namespace spruce {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "spruce/Checks/Passes.h.inc"

} // namespace spruce

#endif // SPRUCE_CHECKS_PASSES_H
