//===- ModuleFile.h - Comments in Flang's module files ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A module file starts with a checksum of the rest, and names the checksums of
// the modules that it uses. Flang refuses a file if either is wrong.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_CONVENTIONS_MODULEFILE_H
#define SPRUCE_FLANG_CONVENTIONS_MODULEFILE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace spruce::flang {

/// Splits the text of a module file into what Flang wrote and what has been
/// appended. Any other text is all in the first part.
std::pair<llvm::StringRef, llvm::StringRef>
splitModuleFile(llvm::StringRef text);

/// `interface`, which Flang wrote, and then `comments`. The last of those is
/// unfinished, and gets the characters that leave the checksum as it was. So
/// the files of other modules stay valid whatever the comments say.
std::optional<std::string> appendToModuleFile(llvm::StringRef interface,
                                              llvm::StringRef comments);

} // namespace spruce::flang

#endif // SPRUCE_FLANG_CONVENTIONS_MODULEFILE_H
