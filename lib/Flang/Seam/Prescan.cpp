//===- Prescan.cpp - A look at the source before it is parsed -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's calls of Parsing::Prescan,
// Parsing::EmitPreprocessedSource and TokenSequence::Emit here.
//
//===----------------------------------------------------------------------===//

#include "flang/Parser/options.h"
#include "flang/Parser/token-sequence.h"
#include "spruce/Driver/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace Fortran::parser;

using Prescan = const SourceFile *(Parsing &, const std::string &path, Options);
Prescan flangsPrescan asm("__real_" SPRUCE_PRESCAN);
Prescan checkedPrescan asm("__wrap_" SPRUCE_PRESCAN);

using Print = void(const Parsing &, llvm::raw_ostream &, bool withLineMarks);
Print flangsPrint asm("__real_" SPRUCE_PRINT);
Print unindentedPrint asm("__wrap_" SPRUCE_PRINT);

using Emit = void(const TokenSequence &, CookedSource &);
Emit flangsEmit asm("__real_" SPRUCE_EMIT);
Emit unpaddedEmit asm("__wrap_" SPRUCE_EMIT);

static bool isFixedForm = false;
/// The line length that the front end takes `-ffixed-line-length-none` for.
static constexpr int unlimitedColumns = 1000000;
static bool hasUnlimitedLines = false;

const SourceFile *checkedPrescan(Parsing &parsing, const std::string &path,
                                 Options options) {
  bool isModuleFile = options.isModuleFile;
  if (!isModuleFile) {
    isFixedForm = options.isFixedForm;
    hasUnlimitedLines = options.fixedFormColumns == unlimitedColumns;
  }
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

/// A string that goes on in the next fixed-form line is padded to the length of
/// a line, but not if lines have no limit. The blanks of the padding are known
/// by having all one place of origin.
void unpaddedEmit(const TokenSequence &statement, CookedSource &cooked) {
  size_t size = statement.SizeInChars();
  if (!hasUnlimitedLines || size < unlimitedColumns / 2)
    return flangsEmit(statement, cooked);
  TokenSequence unpadded;
  for (size_t at = 0, end = 0; at < size; at = end) {
    Provenance origin = statement.GetCharProvenance(at);
    while (end < size && statement.CharAt(end) == ' ' &&
           statement.GetCharProvenance(end) == origin)
      ++end;
    if (end - at > unlimitedColumns / 2)
      continue;
    unpadded.PutNextTokenChar(statement.CharAt(at), origin);
    end = at + 1;
  }
  unpadded.CloseToken();
  flangsEmit(unpadded, cooked);
}
