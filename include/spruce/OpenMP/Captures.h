//===- Captures.h - Values that a target region takes in ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_CAPTURES_H
#define SPRUCE_OPENMP_CAPTURES_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace spruce::openmp {

/// Gives `omp.map.info` the address that it needs for `variable`. For a
/// descriptor's data, lowering and the map passes look through the result.
mlir::Value getMapAddress(mlir::OpBuilder &builder, mlir::Location location,
                          mlir::Value variable);

/// Adds an implicit TOFROM map, and returns the region's view of `variable`.
mlir::Value mapImplicitly(mlir::omp::TargetOp target, mlir::Value variable,
                          llvm::StringRef name);

/// Passes the scalar `value` to the region, and returns it as loaded there.
mlir::Value passByValue(mlir::omp::TargetOp target, mlir::Value value,
                        llvm::StringRef name);

/// Leaves the region with no use of a value from outside it.
mlir::LogicalResult captureOutsiders(mlir::omp::TargetOp target);
/// The same for every region of `module`, which then verifies.
mlir::LogicalResult captureOutsiders(mlir::ModuleOp module);

} // namespace spruce::openmp

#endif // SPRUCE_OPENMP_CAPTURES_H
