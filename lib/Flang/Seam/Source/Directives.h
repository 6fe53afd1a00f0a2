//===- Directives.h - Give the parser respelled directives ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_FLANG_SEAM_SOURCE_DIRECTIVES_H
#define SPRUCE_LIB_FLANG_SEAM_SOURCE_DIRECTIVES_H

#include "flang/Parser/parsing.h"

namespace spruce::seam {

/// Replaces the text that `parsing` has prescanned, if any of its OpenMP
/// directives needs respelling.
void rewriteDirectives(Fortran::parser::Parsing &parsing);

} // namespace spruce::seam

#endif // SPRUCE_LIB_FLANG_SEAM_SOURCE_DIRECTIVES_H
