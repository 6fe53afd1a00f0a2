//===- DeclareVariant.h - Read DECLARE VARIANT ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_FLANG_SEAM_DIRECTIVES_DECLAREVARIANT_H
#define SPRUCE_LIB_FLANG_SEAM_DIRECTIVES_DECLAREVARIANT_H

#include "../Walk/Nodes.h"

namespace spruce::seam {

/// Has `walker` note each directive of a tree whose names are resolved. Calls
/// get their variants at the end of lowering.
void addVariantNotes(SemanticsContext &context, Walker &walker);

} // namespace spruce::seam

#endif // SPRUCE_LIB_FLANG_SEAM_DIRECTIVES_DECLAREVARIANT_H
