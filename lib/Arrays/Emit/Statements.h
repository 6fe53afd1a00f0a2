//===- Statements.h - Loops and buffers from plans ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ARRAYS_EMIT_STATEMENTS_H
#define SPRUCE_LIB_ARRAYS_EMIT_STATEMENTS_H

#include "spruce/Arrays/Plan/Plan.h"

namespace spruce {

/// How the loops of a statement reach OpenMP's threads.
enum class Sharing {
  None,
  /// As loops of the enclosing WORKSHARE.
  Workshare,
  /// As plain unordered loops, for the enclosing WORKDISTRIBUTE to find.
  Workdistribute,
};

/// Replaces the group's sweeps with nests. This asks no question about
/// aliasing.
void emitGroup(const GroupPlan &group, Sharing sharing);

} // namespace spruce

#endif // SPRUCE_LIB_ARRAYS_EMIT_STATEMENTS_H
