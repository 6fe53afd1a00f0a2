//===- Allocators.h - Lower the uses of allocators ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_FLANG_SEAM_DIRECTIVES_ALLOCATORS_H
#define SPRUCE_LIB_FLANG_SEAM_DIRECTIVES_ALLOCATORS_H

#include "flang/Lower/AbstractConverter.h"
#include "flang/Parser/parse-tree.h"

namespace spruce::seam {

/// Lowers ALLOCATE, ALLOCATORS and SCOPE, and the ALLOCATE clause. `lowerRest`
/// lowers `construct` as it then stands.
void lowerWithAllocators(Fortran::lower::AbstractConverter &converter,
                         Fortran::lower::pft::Evaluation &evaluation,
                         const Fortran::parser::OpenMPConstruct &construct,
                         llvm::function_ref<void()> lowerRest);

} // namespace spruce::seam

#endif // SPRUCE_LIB_FLANG_SEAM_DIRECTIVES_ALLOCATORS_H
