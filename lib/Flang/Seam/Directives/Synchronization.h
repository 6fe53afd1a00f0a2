//===- Synchronization.h - Doacross loops and conditional LASTPRIVATE -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIRECTIVES_SYNCHRONIZATION_H
#define SPRUCE_DIRECTIVES_SYNCHRONIZATION_H

#include "flang/Lower/AbstractConverter.h"
#include "flang/Parser/parse-tree.h"

namespace spruce::seam {

/// Lowers an ORDERED with no block. For any other construct it calls `lower`,
/// and then notes the conditional LASTPRIVATE variables.
void lowerSynchronization(Fortran::lower::AbstractConverter &converter,
                          Fortran::lower::pft::Evaluation &evaluation,
                          const Fortran::parser::OpenMPConstruct &construct,
                          llvm::function_ref<void()> lower);

} // namespace spruce::seam

#endif // SPRUCE_DIRECTIVES_SYNCHRONIZATION_H
