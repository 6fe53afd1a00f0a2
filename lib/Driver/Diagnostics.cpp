//===- Diagnostics.cpp - Messages from Spruce's passes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Diagnostics.h"
#include "mlir/IR/Diagnostics.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/Support/Remarks.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace mlir;
using namespace spruce;

static std::vector<Remark> recorded;

ArrayRef<Remark> spruce::getRecordedRemarks() { return recorded; }

llvm::raw_ostream &spruce::getRemarkStream() {
  // As in GCC, each compilation adds to the file.
  static std::error_code error;
  if (getOptions().remarksFile.empty())
    return llvm::errs();
  static llvm::raw_fd_ostream file(getOptions().remarksFile, error,
                                   llvm::sys::fs::OF_Append);
  return error ? llvm::errs() : file;
}

static void printPlace(llvm::raw_ostream &os, Location location) {
  if (auto place = location->findInstanceOf<FileLineColLoc>())
    os << place.getFilename().strref() << ':' << place.getLine() << ':'
       << place.getColumn() << ": ";
}

/// For what Flang lacks, it would name a line of its own source, and abort.
static void printError(Diagnostic &error) {
  std::string message = error.str();
  StringRef feature = StringRef(message).split("not yet implemented").second;
  printPlace(llvm::errs(), error.getLocation());
  if (feature.empty()) {
    llvm::errs() << "error: " << message << '\n';
    for (const Diagnostic &note : error.getNotes()) {
      printPlace(llvm::errs(), note.getLocation());
      llvm::errs() << "note: " << note << '\n';
    }
    return;
  }
  llvm::errs() << "error: not implemented: " << feature.ltrim(": ") << '\n';
  llvm::sys::RunInterruptHandlers();
  std::_Exit(1);
}

void spruce::printOwnDiagnostics(MLIRContext &context, const Options &options) {
  context.getDiagEngine().registerHandler([&options](Diagnostic &diagnostic) {
    std::string message = diagnostic.str();
    auto [text, option] = StringRef(message).rsplit(" [-");
    bool isMissed = option.consume_front("Rpass-missed=");
    bool isRemark = isMissed || option.consume_front("Rpass=");
    bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
    if (isError)
      printError(diagnostic);
    if (isError || !option.consume_back("]") ||
        (!isRemark && !option.starts_with("W")))
      return success(isError);
    if (isRemark && isImported(diagnostic.getLocation()))
      return success();

    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    if (isRemark && place && options.recordsRemarks)
      recorded.push_back({option.str(), text.str(), place.getFilename().str(),
                          place.getLine(), place.getColumn(), isMissed});
    if (isRemark && !options.showsRemarks(option) &&
        !(isMissed && options.showsMissed(option)))
      return success();

    llvm::raw_ostream &os = isRemark ? getRemarkStream() : llvm::errs();
    printPlace(os, diagnostic.getLocation());
    os << (isRemark ? "remark: " : "warning: ") << message << '\n';
    return success();
  });
}
