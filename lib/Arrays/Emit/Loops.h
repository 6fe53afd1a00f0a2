//===- Loops.h - Loop nests from schedules --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ARRAYS_EMIT_LOOPS_H
#define SPRUCE_LIB_ARRAYS_EMIT_LOOPS_H

#include "spruce/Arrays/Plan/Plan.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Emits one iteration.
using Iteration = llvm::function_ref<void(mlir::ValueRange)>;

/// A nest from one to each extent. With `isWorkshared`, a parallel schedule's
/// iterations go to the threads of the enclosing WORKSHARE.
void emitNest(CodeBuilder &builder, mlir::ValueRange extents,
              const Schedule &schedule, bool isWorkshared, Iteration body);

/// Array element order.
Schedule getNaturalSchedule(unsigned rank, bool isParallel);

} // namespace spruce

#endif // SPRUCE_LIB_ARRAYS_EMIT_LOOPS_H
