//===- RaiseArray.h - From an array's definitions to its value ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_INLINE_RAISEARRAY_H
#define SPRUCE_LIB_CALLS_INLINE_RAISEARRAY_H

#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

struct RaisedArray {
  hlfir::ElementalOp value;
  /// Which statement defines an element depends on its place.
  bool isPiecewise;
};

/// Replaces the statements that define a local array with one elemental
/// expression, which stands where the last of them did. Later uses of `array`
/// stay. On failure the procedure is ruined.
std::optional<RaisedArray> raiseArray(hlfir::DeclareOp array,
                                      const ModuleFacts &facts);

/// Replaces an allocatable array, whose descriptor has these `names`, with an
/// array of explicit shape. It must end the procedure allocated if `isResult`,
/// and otherwise not. On failure the procedure is ruined.
hlfir::DeclareOp fixAllocation(mlir::ValueRange names, bool isResult,
                               const ModuleFacts &facts);

/// Answers the inquiries about the bounds of an array of explicit shape.
void foldInquiries(hlfir::DeclareOp array);

} // namespace spruce

#endif
