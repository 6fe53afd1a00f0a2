//===- Lines.cpp - The lines of a file, as they were written --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Messages.h"
#include "Source.h"
#include "flang/Parser/source.h"
#include "spruce/Driver/Options/Dialect.h"
#include "spruce/Driver/Options/Warnings.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace Fortran::parser;
using namespace spruce;
using llvm::StringRef;

/// The statement that starts at `lines[0]`, and how many lines it takes.
static std::pair<std::string, size_t>
joinLines(const seam::SourceForm &form, llvm::ArrayRef<StringRef> lines) {
  std::string joined;
  size_t count = 0;
  for (auto [index, whole] : llvm::enumerate(lines)) {
    StringRef line = whole.rtrim();
    if (line.empty() || line.ltrim().starts_with("!") ||
        (form.isFixed && StringRef("cC*").contains(line.front()))) {
      if (index == 0)
        break;
      continue;
    }
    if (form.isFixed) {
      if (index > 0 && (line.size() < 6 || StringRef(" 0").contains(line[5])))
        break;
      joined += line.take_front(form.fixedColumns).substr(6);
      count = index + 1;
      continue;
    }
    StringRef code = line.ltrim();
    code.consume_front("&");
    auto [before, after] = code.rsplit('&');
    bool goesOn =
        code.contains('&') && (after.empty() || after.ltrim().starts_with("!"));
    joined += goesOn ? before : code;
    count = index + 1;
    if (!goesOn)
      break;
  }
  return {joined, std::max<size_t>(count, 1)};
}

std::optional<std::string> seam::joinIncludeLines(const SourceForm &form,
                                                  StringRef text) {
  if (!getDialect().continuesInclude)
    return std::nullopt;
  llvm::Regex include("^ *i *n *c *l *u *d *e *(['\"].*)",
                      llvm::Regex::IgnoreCase);
  auto lines = llvm::to_vector(llvm::split(text, '\n'));
  std::string result;
  for (llvm::ArrayRef<StringRef> rest = lines; !rest.empty();) {
    auto [statement, count] = joinLines(form, rest);
    if (llvm::SmallVector<StringRef> parts;
        count > 1 && include.match(statement, &parts))
      result += "      include " + parts[1].str() + std::string(count, '\n');
    else
      result += llvm::join(rest.take_front(count), "\n") + "\n";
    rest = rest.drop_front(count);
  }
  return result;
}

namespace {
/// A line that has given code to a statement.
struct Line {
  StringRef text;
  Provenance start;
  /// The offsets of its first and last code.
  size_t first, last;
  bool continuesString;
};
} // namespace

/// Only lines that are compiled count, so they are found from the tokens.
static llvm::SmallVector<Line> findLines(const AllSources &sources,
                                         const TokenSequence &tokens) {
  llvm::SmallVector<Line> lines;
  size_t index = 0;
  for (size_t token : llvm::seq(tokens.SizeInTokens())) {
    CharBlock characters = tokens.TokenAt(token);
    for (size_t at : llvm::seq(characters.size())) {
      Provenance place = tokens.GetCharProvenance(index++);
      size_t offset = 0;
      const SourceFile *file = sources.GetSourceFile(place, &offset);
      if (!file || offset >= file->bytes() || characters[at] == ' ')
        continue;
      StringRef text(file->content().data(), file->bytes());
      // What a macro has put in has no column of its own.
      if (llvm::toLower(text[offset]) != llvm::toLower(characters[at]))
        continue;
      if (!lines.empty() && lines.back().start <= place &&
          place < lines.back().start + lines.back().text.size()) {
        lines.back().last = place - lines.back().start;
        continue;
      }
      size_t begin = text.rfind('\n', offset) + 1, column = offset - begin;
      bool isString = StringRef(characters.begin(), at).find_first_of("'\"") !=
                      StringRef::npos;
      lines.push_back({text.slice(begin, text.find('\n', offset)),
                       Provenance(place.offset() - column), column, column,
                       isString});
    }
  }
  return lines;
}

void seam::checkLines(const SourceForm &form, const TokenSequence &tokens,
                      Messages &messages) {
  const Dialect &dialect = getDialect();
  unsigned limit = dialect.freeFormColumns.value_or(
      dialect.standard && dialect.standard <= 2018 ? 132 : 0);
  static const bool warns = llvm::any_of(
      std::array{"line-truncation", "ampersand", "tabs", "date-time"},
      [](StringRef name) { return getWarnings().isOn(name); });
  if (!warns && (form.isFixed || !limit))
    return;

  for (const Line &line : findLines(*form.sources, tokens)) {
    auto at = [&](size_t column) {
      return ProvenanceRange(line.start + column, 1);
    };
    StringRef code = line.text.take_front(line.last + 1);
    StringRef rest = line.text.substr(code.size()).ltrim();
    size_t end = rest.starts_with("&") ? line.text.size() - rest.size() + 1
                                       : code.size();
    if (!form.isFixed && limit && end > limit)
      refuse(messages, at(limit),
             "This line is longer than the limit of " + llvm::Twine(limit) +
                 " columns; see -ffree-line-length-<n>");
    if (form.isFixed && !rest.empty() && !rest.starts_with("!") &&
        line.text.size() - rest.size() >= form.fixedColumns)
      warn(messages, "line-truncation", at(line.text.size() - rest.size()),
           "What lies past column " + llvm::Twine(form.fixedColumns) +
               " is ignored");
    if (!form.isFixed && line.continuesString &&
        !code.take_front(line.first).contains('&'))
      warn(messages, "ampersand", at(line.first),
           "A continued string should start with '&'");
    if (size_t tab = code.find_first_of("\t'\"");
        tab != code.npos && code[tab] == '\t')
      warn(messages, "tabs", at(tab), "A tab is not a standard character");
    for (StringRef macro : {"__DATE__", "__TIME__", "__TIMESTAMP__"})
      if (size_t column = line.text.split('!').first.find(macro);
          column != StringRef::npos &&
          !StringRef(tokens.ToString()).contains_insensitive(macro))
        warn(messages, "date-time", at(column),
             macro + " makes each build differ");
  }
}
