//===- TargetClauses.h - Repairs to the lowering of TARGET ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_FLANG_SEAM_TARGETCLAUSES_H
#define SPRUCE_LIB_FLANG_SEAM_TARGETCLAUSES_H

#include "spruce/OpenMP/ImplicitMaps.h"

namespace spruce {

/// The DEFAULTMAP clause of the target construct that is being lowered.
const openmp::DefaultMaps &getDefaultMaps();

} // namespace spruce

#endif // SPRUCE_LIB_FLANG_SEAM_TARGETCLAUSES_H
