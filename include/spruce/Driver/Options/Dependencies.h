//===- Dependencies.h - Rules for make --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPTIONS_DEPENDENCIES_H
#define SPRUCE_DRIVER_OPTIONS_DEPENDENCIES_H

#include "spruce/Driver/Options/Options.h"

namespace spruce {

/// `name` with the characters that make would interpret escaped.
std::string quoteForMake(llvm::StringRef name);

/// Writes the rule that -MD and its kin ask for. `filesRead` starts with the
/// source file.
llvm::Error writeDependencies(const Options &options,
                              llvm::ArrayRef<std::string> filesRead,
                              llvm::ArrayRef<std::string> modulesWritten);

} // namespace spruce

#endif // SPRUCE_DRIVER_OPTIONS_DEPENDENCIES_H
