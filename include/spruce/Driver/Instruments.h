//===- Instruments.h - Sanitizers and coverage ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_INSTRUMENTS_H
#define SPRUCE_DRIVER_INSTRUMENTS_H

#include "llvm/IR/PassManager.h"

namespace spruce {

struct Options;

/// Marks what LLVM's passes are to instrument. `stem` is the path, less its
/// suffix, of the files for coverage.
void prepareInstruments(llvm::Module &module, const Options &options,
                        llvm::StringRef stem);

/// These go before LLVM's optimizer, and after it.
void addCoverage(llvm::ModulePassManager &passes, const Options &options);
void addSanitizers(llvm::ModulePassManager &passes, const Options &options);

} // namespace spruce

#endif // SPRUCE_DRIVER_INSTRUMENTS_H
