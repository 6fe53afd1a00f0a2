//===- Passes.h - The repairs of Flang's output -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_PASSES_H
#define SPRUCE_FLANG_PASSES_H

#include "spruce/Transforms/Passes.h"

namespace spruce {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "spruce/Flang/Passes.h.inc"

} // namespace spruce

#endif // SPRUCE_FLANG_PASSES_H
