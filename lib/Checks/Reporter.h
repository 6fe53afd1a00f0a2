//===- Reporter.h - Calls that report to the user -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CHECKS_REPORTER_H
#define SPRUCE_LIB_CHECKS_REPORTER_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Builds calls to the routines of runtime/Embedded/Checks.cpp, and the
/// constants that they print, in time that does not grow with the module.
class Reporter {
public:
  explicit Reporter(mlir::ModuleOp module)
      : builder(CodeBuilder::forModule(module)) {}

  /// Calls `routine` with the file and line of `place`, `text` and `operands`.
  void call(llvm::StringRef routine, mlir::Location place, llvm::StringRef text,
            mlir::ValueRange operands);
  /// A new byte of static memory that starts as zero.
  mlir::Value makeFlag();

  CodeBuilder builder;

private:
  mlir::Value getString(llvm::StringRef text);
  fir::GlobalOp makeGlobal(mlir::Type type, mlir::Attribute value,
                           bool isConstant);

  llvm::StringMap<fir::GlobalOp> strings;
};

} // namespace spruce

#endif // SPRUCE_LIB_CHECKS_REPORTER_H
