//===- OrderedAssignments.h - WHERE and FORALL left to Flang --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_ORDEREDASSIGNMENTS_H
#define SPRUCE_DRIVER_ORDEREDASSIGNMENTS_H

#include "mlir/Pass/Pass.h"

namespace spruce {

/// Flang's lowering of WHERE, FORALL and defined assignment, with Spruce's
/// analysis to tell it of the overlaps that its own misses.
std::unique_ptr<mlir::Pass> createLowerOrderedAssignments();

/// For the seam, while that pass runs: whether two addresses may overlap, for
/// any values of their subscripts.
bool mayOverlapInOrderedAssignment(mlir::Value a, mlir::Value b);

} // namespace spruce

#endif // SPRUCE_DRIVER_ORDEREDASSIGNMENTS_H
