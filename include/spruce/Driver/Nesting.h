//===- Nesting.h - The limit on nesting -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_NESTING_H
#define SPRUCE_DRIVER_NESTING_H

#include "llvm/ADT/StringRef.h"

namespace spruce {

/// The front end recurses once for each level of parentheses or constructs.
constexpr unsigned maxNesting = 1000;

/// The first place in prescanned source that is nested past the limit, or null.
const char *findTooDeepNesting(llvm::StringRef source);

} // namespace spruce

#endif // SPRUCE_DRIVER_NESTING_H
