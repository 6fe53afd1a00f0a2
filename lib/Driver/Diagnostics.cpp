//===- Diagnostics.cpp - Messages from Spruce's passes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Diagnostics.h"
#include "mlir/IR/Diagnostics.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/Support/Remarks.h"

using namespace mlir;
using namespace spruce;

static std::vector<Remark> recorded;

ArrayRef<Remark> spruce::getRecordedRemarks() { return recorded; }

void spruce::printOwnDiagnostics(MLIRContext &context, const Options &options) {
  context.getDiagEngine().registerHandler([&options](Diagnostic &diagnostic) {
    std::string message = diagnostic.str();
    auto [text, option] = StringRef(message).rsplit(" [-");
    bool isMissed = option.consume_front("Rpass-missed=");
    bool isRemark = isMissed || option.consume_front("Rpass=");
    if (!option.consume_back("]") || (!isRemark && !option.starts_with("W")))
      return failure();
    if (isRemark && isImported(diagnostic.getLocation()))
      return success();

    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    if (isRemark && place && options.recordsRemarks)
      recorded.push_back({option.str(), text.str(), place.getFilename().str(),
                          place.getLine(), place.getColumn(), isMissed});
    if (isRemark && !options.showsRemarks(option) &&
        !(isMissed && options.showsMissed(option)))
      return success();

    if (place)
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
