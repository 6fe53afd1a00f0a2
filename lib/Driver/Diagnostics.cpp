//===- Diagnostics.cpp - Print the passes' messages -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Diagnostics.h"
#include "mlir/IR/Diagnostics.h"
#include "spruce/Emit/CodeBuilder.h"

using namespace mlir;

void spruce::printOwnDiagnostics(MLIRContext &context, const Options &options) {
  context.getDiagEngine().registerHandler([&options](Diagnostic &diagnostic) {
    std::string message = diagnostic.str();
    bool isRemark = StringRef(message).ends_with(remarkTag);
    if (!isRemark && !StringRef(message).ends_with("[-Warray-temporaries]"))
      return failure();
    if (isRemark && !options.remarkOnArrays)
      return success();

    if (auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
      llvm::errs() << place.getFilename().strref() << ':' << place.getLine()
                   << ':' << place.getColumn() << ": ";
    bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
    llvm::errs() << (isRemark  ? "remark: "
                     : isError ? "error: "
                               : "warning: ")
                 << message << '\n';
    return success();
  });
}
