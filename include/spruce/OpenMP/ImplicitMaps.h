//===- ImplicitMaps.h - What a variable gets without a clause -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_IMPLICITMAPS_H
#define SPRUCE_OPENMP_IMPLICITMAPS_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace spruce::openmp {

/// The map type that DEFAULTMAP gives to each category of variable, if any.
struct DefaultMaps {
  std::optional<mlir::omp::ClauseMapFlags> scalar, aggregate, pointer,
      allocatable;
};

/// Applies OpenMP's rules to the implicit maps of a region that has just been
/// lowered as if it had no DEFAULTMAP clause.
void repairImplicitMaps(mlir::omp::TargetOp target,
                        const DefaultMaps &defaults);

} // namespace spruce::openmp

#endif // SPRUCE_OPENMP_IMPLICITMAPS_H
