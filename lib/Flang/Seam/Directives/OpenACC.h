//===- OpenACC.h - Repairs to the names in OpenACC --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIRECTIVES_OPENACC_H
#define SPRUCE_DIRECTIVES_OPENACC_H

#include "flang/Semantics/semantics.h"

namespace spruce::seam {

/// Mends what name resolution has made of the names in OpenACC's constructs.
void repairOpenACCNames(Fortran::semantics::SemanticsContext &context,
                        Fortran::parser::Program &program);

} // namespace spruce::seam

#endif // SPRUCE_DIRECTIVES_OPENACC_H
