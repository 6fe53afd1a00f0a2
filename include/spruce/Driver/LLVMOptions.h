//===- LLVMOptions.h - Options that act on LLVM IR --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_LLVMOPTIONS_H
#define SPRUCE_DRIVER_LLVMOPTIONS_H

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace spruce {

struct Options;

/// Gives a module, before it is optimized, what the options for objects ask.
/// `sourceFiles` are the paths that run-time messages may hold.
void applyOptions(llvm::Module &module, const Options &options,
                  llvm::ArrayRef<std::string> sourceFiles);

/// Writes the remarks of Spruce's passes to the module's optimization record.
void recordRemarks(llvm::Module &module);

} // namespace spruce

#endif // SPRUCE_DRIVER_LLVMOPTIONS_H
