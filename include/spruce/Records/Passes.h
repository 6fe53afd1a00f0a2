//===- Passes.h - The passes for records that own storage -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RECORDS_PASSES_H
#define SPRUCE_RECORDS_PASSES_H

#include "spruce/Transforms/Passes.h"

namespace spruce {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "spruce/Records/Passes.h.inc"

namespace marks {
/// On an hlfir.forall: assignment to a whole allocatable may reallocate it.
constexpr llvm::StringLiteral reallocates = "spruce.reallocates";
} // namespace marks

} // namespace spruce

#endif // SPRUCE_RECORDS_PASSES_H
