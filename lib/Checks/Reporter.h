//===- Reporter.h - Calls that report a failure -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_CHECKS_REPORTER_H
#define SPRUCE_CHECKS_REPORTER_H

#include "mlir/IR/SymbolTable.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Builds calls to the routines of runtime/Embedded/Checks.cpp, and the
/// constants that they print, in time that does not grow with the module.
class Reporter {
public:
  explicit Reporter(mlir::ModuleOp module) : module(module), symbols(module) {}

  /// Calls `routine` with the file and line of `place`, `text` and `operands`.
  /// Each operand is passed as a pointer or as a word.
  void call(CodeBuilder &builder, llvm::StringRef routine, mlir::Location place,
            llvm::StringRef text, mlir::ValueRange operands);
  /// A new byte of static memory that starts as zero.
  mlir::Value makeFlag(CodeBuilder &builder);

private:
  mlir::Value getString(CodeBuilder &builder, llvm::StringRef text);
  fir::GlobalOp makeGlobal(CodeBuilder &builder, mlir::Type type,
                           mlir::Attribute value, bool isConstant);

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  llvm::StringMap<fir::GlobalOp> strings;
};

} // namespace spruce

#endif // SPRUCE_CHECKS_REPORTER_H
