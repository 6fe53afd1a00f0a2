//===- Symbols.h - What the seam knows of symbols and modules ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SYMBOLS_SYMBOLS_H
#define SPRUCE_SYMBOLS_SYMBOLS_H

#include "../Walk/Nodes.h"

namespace spruce::seam {

extern bool isReadingModule;

/// For a tree whose names are resolved.
void renewSpecifics(SemanticsContext &context);

// Unions.cpp. spruce/Flang/Conventions/Unions.h has the scheme.

/// Whether name resolution has met a field of a MAP.
extern bool refersToUnions;
/// Gives each union in `scope` its bytes. `layOut` finds the size of a map.
void sizeUnions(SemanticsContext &context, Fortran::semantics::Scope &scope,
                void (*layOut)(SemanticsContext &,
                               Fortran::semantics::Scope &));
/// Has `reference` go through the maps that its field lies in.
void enterMaps(parser::StructureComponent &reference);

} // namespace spruce::seam

#endif // SPRUCE_SYMBOLS_SYMBOLS_H
