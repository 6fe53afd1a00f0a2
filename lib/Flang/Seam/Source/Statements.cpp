//===- Statements.cpp - Syntax that Flang's parser lacks ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A statement is respelled after it is preprocessed and put in lower case.
// Fixed form has lost its blanks by then, so keywords are matched by their
// letters.
//
//===----------------------------------------------------------------------===//

#include "Source.h"
#include "flang/Parser/source.h"
#include "spruce/Driver/Options/Dialect.h"
#include "spruce/Flang/Conventions/Unions.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>

using namespace Fortran::parser;
using namespace spruce;
using llvm::StringRef;

namespace {
class Rewriter {
public:
  Rewriter(const seam::SourceForm &form, TokenSequence &line);
  void run();

private:
  /// Replaces a part of `text`. An empty part stands for an insertion.
  void replace(StringRef part, const llvm::Twine &replacement) {
    Edit &edit = edits[part.data() - text.data()];
    edit.length += part.size();
    edit.replacement += replacement.str();
  }
  void rewriteConditionals(StringRef statement);
  void rewriteUnion(StringRef statement);
  void rewriteStorage(StringRef statement);
  void rewriteDECTransfer(StringRef statement);
  void rewriteOldParameter(StringRef statement);
  void rewriteFormat(StringRef statement);
  void restoreHolleriths(StringRef statement);
  void apply();

  struct Edit {
    size_t length = 0;
    std::string replacement;
  };
  const seam::SourceForm &form;
  TokenSequence &line;
  /// With quotes in place of all that is within a literal.
  std::string text;
  std::map<size_t, Edit> edits;
};
} // namespace

Rewriter::Rewriter(const seam::SourceForm &form, TokenSequence &line)
    : form(form), line(line) {
  for (size_t index : llvm::seq(line.SizeInTokens())) {
    CharBlock block = line.TokenAt(index);
    StringRef token(block.begin(), block.size());
    StringRef afterCount = token.drop_while(llvm::isDigit);
    if (token.find_first_of("'\"") != token.npos ||
        (afterCount != token && afterCount.starts_with_insensitive("h")))
      text.append(token.size(), '"');
    else
      text += token;
  }
}

/// The parts of `text` between the `separator`s that are in no parentheses.
static llvm::SmallVector<StringRef> splitOutermost(StringRef text,
                                                   char separator) {
  llvm::SmallVector<StringRef> parts;
  int depth = 0;
  size_t start = 0;
  for (auto [at, letter] : llvm::enumerate(text)) {
    depth +=
        (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
    if (depth == 0 && letter == separator)
      parts.push_back(text.slice(std::exchange(start, at + 1), at));
  }
  parts.push_back(text.substr(start));
  return parts;
}

void Rewriter::rewriteConditionals(StringRef statement) {
  struct Group {
    size_t start;
    bool isConditional = false, awaitsColon = false;
  };
  llvm::SmallVector<Group> open;
  for (auto [at, letter] : llvm::enumerate(statement)) {
    StringRef here = statement.substr(at, 1);
    if (letter == '(' || letter == '[')
      open.push_back({at});
    if (open.empty())
      continue;
    Group &group = open.back();
    if (letter == '?' && statement[group.start] == '(') {
      if (!std::exchange(group.isConditional, true))
        replace(statement.substr(group.start, 1),
                "(" + seam::conditionalValue + "(");
      group.awaitsColon = true;
      replace(here, ",");
    } else if (letter == ':' && std::exchange(group.awaitsColon, false)) {
      replace(here, ",");
    } else if (group.isConditional &&
               statement.substr(at).starts_with(".nil.")) {
      replace(statement.substr(at, 5), "null()");
    } else if ((letter == ')' || letter == ']') &&
               open.pop_back_val().isConditional) {
      replace(here, "))");
    }
  }
}

void Rewriter::rewriteUnion(StringRef statement) {
  static unsigned count = 0;
  StringRef keyword = statement;
  bool isEnd = keyword.consume_front("end");
  keyword = keyword.ltrim();
  if (keyword == "map" && isEnd)
    replace(statement, "end structure");
  else if (keyword == "map")
    replace(statement, "structure " + flang::unionMapPrefix +
                           llvm::Twine(++count) + "(0)");
  else if (keyword == "union")
    replace(statement,
            "byte " + flang::unionBytesPrefix + llvm::Twine(++count) + "(0)");
}

void Rewriter::rewriteStorage(StringRef statement) {
  if (!statement.contains("static") && !statement.contains("automatic"))
    return;
  if (statement.contains("::"))
    for (StringRef attribute :
         llvm::drop_begin(splitOutermost(statement.split("::").first, ','))) {
      if (attribute.trim() == "static")
        replace(attribute, "save");
      if (attribute.trim() == "automatic")
        replace(attribute, "asynchronous,asynchronous");
    }
  static const llvm::Regex list("^(static|automatic)( *::)?([a-z0-9_$, /]*)$");
  if (llvm::SmallVector<StringRef> parts; list.match(statement, &parts))
    replace(statement.drop_back(parts[3].size()),
            parts[1] == "static" ? "save "
            : parts[3].empty()
                ? ("asynchronous " + seam::automaticMark).str()
                : ("asynchronous " + seam::automaticMark + ",").str());
}

void Rewriter::rewriteDECTransfer(StringRef statement) {
  if (statement.starts_with("if") &&
      statement.substr(2).ltrim().starts_with("("))
    if (auto parts = splitOutermost(statement, ')'); parts.size() > 1)
      statement = statement.substr(parts.front().size() + 1).ltrim();
  // `type name` would start a derived type.
  static const llvm::Regex print(
      "^type *([*\"]|[0-9]+ *(,|$)|[a-z][a-z0-9_]* *, *[^:]*$)");
  if (print.match(statement) && splitOutermost(statement, '=').size() == 1)
    replace(statement.take_front(4), "print");

  StringRef list = statement;
  if (!list.consume_front("open") ||
      !(list = list.ltrim()).consume_front("(") || !list.consume_back(")"))
    return;
  bool hasAction = list.contains("action");
  for (StringRef specifier : llvm::drop_begin(splitOutermost(list, ','))) {
    StringRef withComma(specifier.data() - 1, specifier.size() + 1);
    StringRef keyword = specifier.split('=').first.trim();
    if (keyword == "readonly")
      replace(withComma, hasAction ? "" : ",action='read'");
    else if (keyword == "shared")
      replace(withComma, "");
  }
}

/// Without a comma, fixed form could also be an assignment.
void Rewriter::rewriteOldParameter(StringRef statement) {
  StringRef list = statement;
  if (!list.consume_front(form.isFixed ? "parameter" : "parameter ") ||
      list.empty() || !llvm::isAlpha(list.front()) || !list.contains('=') ||
      (form.isFixed && !getDialect().isDEC &&
       splitOutermost(list, ',').size() == 1))
    return;
  replace(statement.drop_back(list.size()), "parameter(");
  replace(statement.take_back(),
          llvm::Twine(line.CharAt(statement.end() - text.data() - 1)) + ")");
}

/// A format may end with an empty item.
void Rewriter::rewriteFormat(StringRef statement) {
  StringRef items = statement;
  if (items.consume_front("format") && items.consume_back(")") &&
      items.rtrim().ends_with(","))
    replace(items.rtrim().take_back(), "");
}

/// In `x.eq.4HAB C` the prescanner sees the number `.4`, and then changes the
/// case and the blanks of what follows.
void Rewriter::restoreHolleriths(StringRef statement) {
  for (size_t dot = 0;
       (dot = statement.find('.', dot + 1)) != StringRef::npos;) {
    StringRef digits = statement.substr(dot + 1).take_while(llvm::isDigit);
    size_t start = digits.end() - text.data(), count = 0, offset = 0;
    if (digits.getAsInteger(10, count) || !llvm::isAlpha(statement[dot - 1]) ||
        text[start] != 'h')
      continue;
    Provenance letter = line.GetCharProvenance(start);
    const SourceFile *file = form.sources->GetSourceFile(letter, &offset);
    StringRef written = file ? StringRef(file->content().data(), file->bytes())
                                   .substr(offset, count + 1)
                             : "";
    if (!written.starts_with_insensitive("h") || written.contains('\n'))
      continue;
    size_t end = start;
    while (end < text.size() && line.GetCharProvenance(end) <= letter + count)
      ++end;
    replace(StringRef(text).slice(start, end), "h" + written.drop_front());
  }
}

void Rewriter::apply() {
  TokenSequence result;
  size_t at = 0, resume = 0;
  for (size_t token : llvm::seq(line.SizeInTokens())) {
    size_t before = result.SizeInChars();
    for (char letter : line.TokenAt(token)) {
      Provenance origin = line.GetCharProvenance(at);
      if (auto edit = edits.find(at); edit != edits.end()) {
        for (char added : edit->second.replacement)
          result.PutNextTokenChar(added, origin);
        resume = at + edit->second.length;
      }
      if (at++ >= resume)
        result.PutNextTokenChar(letter, origin);
    }
    if (result.SizeInChars() != before)
      result.CloseToken();
  }
  line = std::move(result);
}

void Rewriter::run() {
  for (StringRef whole : llvm::split(text, ';')) {
    StringRef statement = whole.ltrim(" 0123456789").rtrim();
    if (statement.starts_with("!"))
      break;
    if (statement.contains('?'))
      rewriteConditionals(statement);
    rewriteUnion(statement);
    restoreHolleriths(statement);
    // These would otherwise be errors.
    if (!getDialect().standard || getDialect().hasStatic)
      rewriteStorage(statement);
    if (!getDialect().standard || getDialect().isDEC) {
      rewriteOldParameter(statement);
      rewriteFormat(statement);
    }
    if (getDialect().isDEC)
      rewriteDECTransfer(statement);
  }
  if (!edits.empty())
    apply();
}

void seam::rewriteStatements(const SourceForm &form, TokenSequence &line) {
  Rewriter(form, line).run();
}
