//===- Prescan.cpp - A look at the source before it is parsed -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's calls of Parsing::Prescan and of
// Parsing::EmitPreprocessedSource here.
//
//===----------------------------------------------------------------------===//

#include "flang/Parser/options.h"
#include "spruce/Driver/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace Fortran::parser {
class SourceFile;
} // namespace Fortran::parser

using namespace Fortran::parser;

using Prescan = const SourceFile *(Parsing &, const std::string &path, Options);
Prescan flangsPrescan asm("__real_" SPRUCE_PRESCAN);
Prescan checkedPrescan asm("__wrap_" SPRUCE_PRESCAN);

using Print = void(const Parsing &, llvm::raw_ostream &, bool withLineMarks);
Print flangsPrint asm("__real_" SPRUCE_PRINT);
Print unindentedPrint asm("__wrap_" SPRUCE_PRINT);

static bool isFixedForm = false;

const SourceFile *checkedPrescan(Parsing &parsing, const std::string &path,
                                 Options options) {
  bool isModuleFile = options.isModuleFile;
  if (!isModuleFile)
    isFixedForm = options.isFixedForm;
  const SourceFile *file = flangsPrescan(parsing, path, std::move(options));
  if (file && !isModuleFile)
    spruce::refuseUnfitSource(parsing);
  return file;
}

/// Flang indents free form so that it is fixed form too. gfortran does not, and
/// tools such as Meson read the output of -E -P as plain text.
void unindentedPrint(const Parsing &parsing, llvm::raw_ostream &os,
                     bool withLineMarks) {
  if (isFixedForm || withLineMarks)
    return flangsPrint(parsing, os, withLineMarks);
  std::string text;
  llvm::raw_string_ostream indented(text);
  flangsPrint(parsing, indented, withLineMarks);
  llvm::ListSeparator newLine("\n");
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line.consume_front("      ");
    os << newLine << line;
  }
}
