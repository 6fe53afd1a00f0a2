//===- Messages.h - The seam's own errors and warnings ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_MESSAGES_H
#define SPRUCE_MESSAGES_H

#include "flang/Parser/message.h"
#include "llvm/ADT/Twine.h"

namespace spruce::seam {

/// Raw source has provenances, and what the parser has seen has blocks.
using Place =
    std::variant<Fortran::parser::CharBlock, Fortran::parser::ProvenanceRange>;

void refuse(Fortran::parser::Messages &messages, Place place,
            const llvm::Twine &text);

/// Does nothing unless the warning `name` is on.
void warn(Fortran::parser::Messages &messages, llvm::StringRef name,
          Place place, const llvm::Twine &text);

} // namespace spruce::seam

#endif // SPRUCE_MESSAGES_H
