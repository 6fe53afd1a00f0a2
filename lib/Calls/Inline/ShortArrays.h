//===- ShortArrays.h - Arrays that fit in registers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_INLINE_SHORTARRAYS_H
#define SPRUCE_LIB_CALLS_INLINE_SHORTARRAYS_H

#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Null for the type of a scalar.
inline fir::SequenceType getArrayType(mlir::Type type) {
  return mlir::dyn_cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(type));
}

/// Whether `type` is that of an array with few enough elements for registers.
bool isShortArray(mlir::Type type);

/// Assigns such an array one element at a time. Without inner loops, a loop
/// around the assignment can be versioned and vectorized as a whole.
void unrollIfShort(hlfir::AssignOp assign, const ModuleFacts &facts);

/// The same for the assignments that use `expression`, element for element.
void unrollConsumers(mlir::Value expression, const ModuleFacts &facts);

} // namespace spruce

#endif
