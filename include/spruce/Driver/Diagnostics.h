//===- Diagnostics.h - Print the passes' messages -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_DIAGNOSTICS_H
#define SPRUCE_DRIVER_DIAGNOSTICS_H

#include "mlir/IR/MLIRContext.h"
#include "spruce/Driver/Options.h"

namespace spruce {

/// Prints each message that ends with the option that controls it, such as
/// `[-Warray-temporaries]`, as one line in the usual form of a compiler's.
/// Remarks that `options` do not ask for are dropped.
void printOwnDiagnostics(mlir::MLIRContext &context, const Options &options);

} // namespace spruce

#endif // SPRUCE_DRIVER_DIAGNOSTICS_H
