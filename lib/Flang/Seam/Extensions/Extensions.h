//===- Extensions.h - Language that the front end lacks ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_EXTENSIONS_EXTENSIONS_H
#define SPRUCE_EXTENSIONS_EXTENSIONS_H

#include "../Walk/Nodes.h"

namespace spruce::seam {

// Coarrays.cpp. The one image's part of a coarray is an ordinary variable.

/// Makes each reference to another image one to this. For a resolved tree.
void addImageSelectorRemoval(SemanticsContext &context, Walker &walker);
/// For a tree that is checked, and whose modules are written.
void forgetCoshapes(SemanticsContext &context);

// ImageControl.cpp

/// Makes calls of the image control statements of a checked tree.
void addImageControl(SemanticsContext &context, Walker &walker);

// Kinds.cpp

/// For -freal-4-real-8 and its kin, on a resolved tree.
void addKindPromotion(SemanticsContext &context, Walker &walker);

// Hollerith.cpp

/// Lets text stand for the bytes of a number. For a resolved tree.
void addTextAsNumbers(SemanticsContext &context, Walker &walker);

// Dialects.cpp

void addParsedDialects(Walker &walker);
/// .AND. and its kin on integers, for -fdec. For a resolved tree.
void addBitwiseOperators(SemanticsContext &context, Walker &walker);
void finishDialects(SemanticsContext &context);

} // namespace spruce::seam

#endif // SPRUCE_EXTENSIONS_EXTENSIONS_H
