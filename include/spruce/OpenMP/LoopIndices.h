//===- LoopIndices.h - Name the index of a LOOP construct -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_LOOPINDICES_H
#define SPRUCE_OPENMP_LOOPINDICES_H

#include "llvm/ADT/StringRef.h"

namespace spruce::openmp {

/// An entry of `private-indices`, for the directive at that place.
std::string identifyIndex(llvm::StringRef path, unsigned line,
                          llvm::StringRef name);

} // namespace spruce::openmp

#endif // SPRUCE_OPENMP_LOOPINDICES_H
