//===- Diagnostics.h - Messages from Spruce's passes ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_DIAGNOSTICS_H
#define SPRUCE_DRIVER_DIAGNOSTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace spruce {

struct Options;

/// Standard error, or the file of -fopt-info=.
llvm::raw_ostream &getRemarkStream();

/// Prints errors, and each message that ends with the option that controls it,
/// such as
/// `[-Warray-temporaries]` or `[-Rpass=spruce-array]`, as one line in the usual
/// form of a compiler's. Remarks that `options` do not ask for are not printed.
void printOwnDiagnostics(mlir::MLIRContext &context, const Options &options);

struct Remark {
  std::string pass, message, file;
  unsigned line, column;
  bool isMissed;
};

/// Every remark that has been made, if `Options::recordsRemarks`.
llvm::ArrayRef<Remark> getRecordedRemarks();

} // namespace spruce

#endif // SPRUCE_DRIVER_DIAGNOSTICS_H
