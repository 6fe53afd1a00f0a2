//===- TaskCopies.h - The threads' copies in a task reduction -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REDUCTIONS_TASKCOPIES_H
#define SPRUCE_LIB_OPENMP_REDUCTIONS_TASKCOPIES_H

#include "Items.h"

namespace spruce::openmp {

/// Has libomp keep copies of the originals until the current task group ends.
void registerWithGroup(CodeBuilder &builder, const Reductions &reductions);

/// Every thread of a team calls these two around a construct that has
/// REDUCTION(TASK, ...). What the tasks contribute ends up in one thread's
/// copy, or in the original. `isWorksharing` is false for PARALLEL.
void startTeamGroup(CodeBuilder &builder, const Reductions &reductions,
                    bool isWorksharing);
void finishTeamGroup(CodeBuilder &builder, bool isWorksharing);

/// Has a task with IN_REDUCTION work on the copies of the thread that runs it.
void useTaskCopies(CodeBuilder &builder, mlir::omp::TaskOp task);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REDUCTIONS_TASKCOPIES_H
