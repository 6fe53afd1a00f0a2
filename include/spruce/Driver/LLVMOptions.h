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
class Function;
class Module;
} // namespace llvm

namespace spruce {

struct Options;

/// Gives a module, before it is optimized, what the options for objects ask.
/// `sourceFiles` are the paths that run-time messages may hold.
void applyOptions(llvm::Module &module, const Options &options,
                  llvm::ArrayRef<std::string> sourceFiles);

/// Makes each floating-point operation one that the optimizer may not add,
/// drop or move past a test, since it may trap.
void makeArithmeticStrict(llvm::Function &function);

/// Writes the remarks of Spruce's passes to the module's optimization record.
void recordRemarks(llvm::Module &module);

} // namespace spruce

#endif // SPRUCE_DRIVER_LLVMOPTIONS_H
