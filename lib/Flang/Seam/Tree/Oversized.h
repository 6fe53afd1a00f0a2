//===- Oversized.h - Integers that are too large for their kind -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_FLANG_SEAM_OVERSIZED_H
#define SPRUCE_LIB_FLANG_SEAM_OVERSIZED_H

#include "llvm/ADT/StringRef.h"

namespace spruce::seam {

/// Whether the expression `source` has no operands but integer literals without
/// a kind, of which one is too large for `kind`.
bool isOversized(llvm::StringRef source, int kind);

} // namespace spruce::seam

#endif // SPRUCE_LIB_FLANG_SEAM_OVERSIZED_H
