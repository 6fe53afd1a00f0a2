//===- Prescan.cpp - A look at the source before it is parsed -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the prescanner's main steps here.
//
//===----------------------------------------------------------------------===//

#include "../Messages.h"
#include "../Wrap.h"
#include "Directives.h"
#include "Source.h"
#include "flang/Parser/options.h"
#include "flang/Parser/parsing.h"
#include "flang/Parser/token-sequence.h"
#include "spruce/Driver/Options/Parallelism.h"
#include "spruce/Driver/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

#include <deque>

using namespace Fortran::parser;
using namespace spruce::seam;

using Prescan = const SourceFile *(Parsing &, const std::string &path, Options);
SPRUCE_WRAP(Prescan, flangsPrescan, checkedPrescan,
            "_ZN7Fortran6parser7Parsing7PrescanERKNSt7__cxx1112basic_"
            "stringIcSt11char_traitsIcESaIcEEENS0_7OptionsE");

using Print = void(const Parsing &, llvm::raw_ostream &, bool withLineMarks);
SPRUCE_WRAP(Print, flangsPrint, unindentedPrint,
            "_ZNK7Fortran6parser7Parsing22EmitPreprocessedSourceERN4llvm11raw_"
            "ostreamEb");

using Emit = void(const TokenSequence &, CookedSource &);
SPRUCE_WRAP(Emit, flangsEmit, unpaddedEmit,
            "_ZNK7Fortran6parser13TokenSequence4EmitERNS0_12CookedSourceE");

using Check = const TokenSequence &(TokenSequence &, Messages &,
                                    const Prescanner &, bool onlyPreprocesses);
SPRUCE_WRAP(Check, flangsCheck, rewritingCheck,
            "_ZNK7Fortran6parser13TokenSequence25CheckBadFortranCharactersERNS0"
            "_8MessagesERKNS0_10PrescannerEb");

/// The line length that the front end takes `-ffixed-line-length-none` for.
static constexpr int unlimitedColumns = 1000000;

/// That of the file that is compiled.
static SourceForm form;
static bool hasEscapes = false;
static enum { Source, ModuleFile, UnchangedModule } beingRead = Source;

std::optional<std::string> spruce::seam::adaptFile(llvm::StringRef path,
                                                   llvm::StringRef text) {
  if (beingRead == ModuleFile)
    return addQuadPrecision(path, text);
  return beingRead == Source ? joinIncludeLines(form, text) : std::nullopt;
}

/// The checksum of a module is that of the file which Flang installed.
static const SourceFile *readUnchanged(const std::string &path) {
  static std::deque<SourceFile> files;
  llvm::SaveAndRestore reading(beingRead, UnchangedModule);
  files.emplace_back(Encoding::UTF_8).Open(path, llvm::nulls());
  return &files.back();
}

/// gfortran compresses its modules, and each byte would get a message.
static void refuseForeignModule(const SourceFile &file, Messages &messages) {
  if (!llvm::StringRef(file.content().data(), file.bytes())
           .starts_with("\x1f\x8b"))
    return;
  messages.clear();
  refuse(
      messages, CharBlock(),
      "gfortran wrote '" + file.path() +
          "'. Compile its source with Spruce, or for MPI run spruce-setup-mpi");
}

/// Whether -E wrote the file, which it does for 72 columns whatever the
/// options.
static bool isReprinted(const std::string &path) {
  constexpr llvm::StringLiteral mark = "#line \"";
  if (!llvm::sys::fs::is_regular_file(path))
    return false;
  auto start =
      llvm::MemoryBuffer::getFileSlice(path, mark.size(), /*Offset=*/0);
  return start && (*start)->getBuffer() == mark;
}

const SourceFile *checkedPrescan(Parsing &parsing, const std::string &path,
                                 Options options) {
  llvm::SaveAndRestore reading(beingRead,
                               options.isModuleFile ? ModuleFile : Source);
  hasEscapes = options.features.IsEnabled(
      Fortran::common::LanguageFeature::BackslashEscapes);
  if (beingRead == Source && spruce::getParallelism().ignoresOpenMP) {
    options.features.Enable(Fortran::common::LanguageFeature::OpenMP, false);
    llvm::erase_if(options.predefinitions,
                   [](const auto &macro) { return macro.first == "_OPENMP"; });
  }
  bool hasOwnLines = beingRead == Source && !isReprinted(path);
  if (beingRead == Source && !hasOwnLines)
    options.fixedFormColumns = 72;
  if (beingRead == Source)
    form = {&parsing.allCooked().allSources(), options.isFixedForm,
            unsigned(options.fixedFormColumns), hasOwnLines};
  bool isParsed = beingRead == Source && !options.prescanAndReformat;
  const SourceFile *file = flangsPrescan(parsing, path, std::move(options));
  if (file && beingRead == Source)
    spruce::refuseUnfitSource(parsing);
  if (file && isParsed)
    rewriteDirectives(parsing);
  if (file && beingRead == ModuleFile)
    refuseForeignModule(*file, parsing.messages());
  if (file && beingRead == ModuleFile && lacksQuadPrecision(file->path()))
    return readUnchanged(file->path());
  return file;
}

/// The prescanner doubles each backslash in a string for the parser's sake, and
/// -E would print both.
static void undoubleBackslashes(TokenSequence &line) {
  TokenSequence single;
  for (size_t token = 0, at = 0; token < line.SizeInTokens(); ++token) {
    bool isInString = false, isSecond = false;
    for (char letter : line.TokenAt(token)) {
      isInString |= letter == '"' || letter == '\'';
      if (!isSecond || letter != '\\')
        single.PutNextTokenChar(letter, line.GetCharProvenance(at));
      isSecond = isInString && letter == '\\' && !isSecond;
      ++at;
    }
    single.CloseToken();
  }
  line = std::move(single);
}

const TokenSequence &rewritingCheck(TokenSequence &line, Messages &messages,
                                    const Prescanner &prescanner,
                                    bool onlyPreprocesses) {
  if (beingRead == Source && form.hasOwnLines)
    checkLines(form, line, messages);
  if (beingRead == Source && !onlyPreprocesses)
    rewriteStatements(form, line);
  if (onlyPreprocesses && !hasEscapes &&
      line.ToString().find('\\') != std::string::npos)
    undoubleBackslashes(line);
  return flangsCheck(line, messages, prescanner, onlyPreprocesses);
}

/// Flang breaks each line at column 72, even within a name. CMake looks for the
/// names of modules in this output, and would miss those.
static void joinModuleNames(llvm::MutableArrayRef<std::string> lines) {
  static const llvm::Regex start("^ *(use|module|submodule)[ ,:(]",
                                 llvm::Regex::IgnoreCase);
  for (size_t first = 0; first < lines.size(); ++first) {
    std::string &line = lines[first];
    for (size_t next = first + 1;
         next < lines.size() && llvm::StringRef(line).ends_with("&") &&
         line.find(',', line.find("::") + 1) == line.npos && start.match(line);
         ++next) {
      llvm::StringRef rest = lines[next];
      if (!rest.consume_front("     &"))
        break;
      line.pop_back();
      line += rest;
      // An empty line keeps the numbers of those that follow.
      lines[next].clear();
    }
  }
}

/// Flang indents free form so that it is fixed form too. gfortran does not, and
/// tools such as Meson read the output of -E -P as plain text.
void unindentedPrint(const Parsing &parsing, llvm::raw_ostream &os,
                     bool withLineMarks) {
  if (form.isFixed)
    return flangsPrint(parsing, os, withLineMarks);
  std::string text;
  llvm::raw_string_ostream indented(text);
  flangsPrint(parsing, indented, withLineMarks);
  std::vector<std::string> lines;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    lines.push_back(line.str());
  joinModuleNames(lines);
  llvm::ListSeparator newLine("\n");
  for (llvm::StringRef line : lines) {
    if (!withLineMarks || line.size() > 73)
      line.consume_front("      ");
    os << newLine << line;
  }
}

/// A string that goes on in the next fixed-form line is padded to the length of
/// a line, but not if lines have no limit. The blanks of the padding are known
/// by having all one place of origin.
void unpaddedEmit(const TokenSequence &statement, CookedSource &cooked) {
  size_t size = statement.SizeInChars();
  if (form.fixedColumns != unlimitedColumns || size < unlimitedColumns / 2)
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
