//===- Driver.h - The compiler's entry points -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_DRIVER_H
#define SPRUCE_DRIVER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"

namespace spruce {

/// Runs `spruce` on a whole command line, and returns its exit status.
int runDriver(llvm::ArrayRef<const char *> commandLine);

/// Runs `spruce -fc1` on the arguments after `-fc1`, less Spruce's own.
int runFrontend(llvm::ArrayRef<const char *> arguments, const char *argv0);

} // namespace spruce

#endif // SPRUCE_DRIVER_DRIVER_H
