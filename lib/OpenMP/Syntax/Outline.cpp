//===- Outline.cpp - The lines of a file, and its constructs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spruce::openmp;

Outline::Outline(StringRef source) {
  while (!source.empty()) {
    StringRef line = source.take_front(source.find('\n'));
    if (Texts statements = splitList(line, ';');
        statements.size() > 1 && !line.ltrim().starts_with("!"))
      line = line.take_front(
          line.find(';', statements.front().end() - line.begin()));
    line = source.take_front(line.size() + 1);
    result.lines.push_back({line.str(), line.data()});
    source = source.substr(line.size());
  }
}

Line Outline::getNext(Line line) {
  return std::find_if(std::next(line), end(), [](const SourceLine &next) {
    StringRef text = StringRef(next.text).trim(" ;\n");
    return text.starts_with(sentinel) ||
           (!text.empty() && !text.starts_with("!"));
  });
}

std::optional<Directive> Outline::getDirective(Line line) {
  StringRef text = StringRef(line->text).ltrim();
  return text.consume_front(sentinel) ? Directive::parse(text) : std::nullopt;
}

std::string Outline::getLetters(Line line) {
  std::string letters =
      StringRef(line->text).ltrim(" 0123456789").rtrim(";\n").str();
  erase(letters, ' ');
  return letters;
}

unsigned Outline::getLabel(Line line) {
  unsigned label = 0;
  StringRef(line->text).ltrim().take_while(isDigit).getAsInteger(10, label);
  return label;
}

static StringRef dropConstructName(StringRef letters) {
  StringRef rest = letters;
  takeName(rest);
  return !rest.starts_with("::") && rest.consume_front(":") ? rest : letters;
}

std::optional<DoStatement> Outline::getDo(Line line) {
  std::string letters = getLetters(line);
  StringRef rest = dropConstructName(letters);
  if (!rest.consume_front("do"))
    return std::nullopt;
  DoStatement loop;
  rest.consumeInteger(10, loop.label);
  rest.consume_front(",");
  if (rest.empty())
    return loop;
  StringRef name = takeName(rest);
  if (rest.consume_front("=")) {
    loop.index = name;
    loop.bounds = rest;
    return splitList(rest).size() > 1 ? std::optional(loop) : std::nullopt;
  }
  bool hasCondition = (name == "while" || name == "concurrent") &&
                      splitList(rest, '=').size() == 1;
  return hasCondition ? std::optional(loop) : std::nullopt;
}

static bool isEndStatement(Line line, StringRef keyword) {
  std::string letters = Outline::getLetters(line);
  StringRef rest = letters;
  return rest.consume_front("end") && rest.consume_front(keyword) &&
         all_of(rest, isNameCharacter);
}

std::optional<Line> Outline::findLoopEnd(Line first) {
  std::optional<DoStatement> loop =
      first == end() ? std::nullopt : getDo(first);
  if (!loop)
    return std::nullopt;
  for (Line line = std::next(first); line != end(); ++line) {
    if (loop->label ? getLabel(line) == loop->label
                    : isEndStatement(line, "do"))
      return line;
    if (loop->label || !getDo(line))
      continue;
    std::optional<Line> inner = findLoopEnd(line);
    if (!inner)
      break;
    line = *inner;
  }
  return std::nullopt;
}

std::optional<Line> Outline::findBlockEnd(Line first) {
  int depth = 0;
  for (Line line = first; line != end(); ++line) {
    depth += dropConstructName(getLetters(line)) == "block";
    if (depth == 0)
      break;
    if (isEndStatement(line, "block") && --depth == 0)
      return line;
  }
  return std::nullopt;
}

static bool isEndOf(Line line, const Directive &begin) {
  std::optional<Directive> directive = Outline::getDirective(line);
  return directive && directive->isEnd && directive->id == begin.id;
}

std::optional<Line> Outline::findEnd(Line first) {
  std::optional<Directive> directive = getDirective(first);
  if (!directive || (!directive->takesLoop() && !directive->takesBlock()))
    return first;

  Line body = getNext(first);
  std::optional<Line> last;
  if (directive->takesLoop())
    last =
        body != end() && getDirective(body) ? findEnd(body) : findLoopEnd(body);
  else if (!directive->isBegin)
    last = findBlockEnd(body);
  if (last) {
    Line next = getNext(*last);
    return next != end() && isEndOf(next, *directive) ? next : *last;
  }
  if (directive->takesLoop())
    return std::nullopt;

  for (Line line = body; line != end(); line = getNext(*last)) {
    if (isEndOf(line, *directive))
      return line;
    if (!(last = findEnd(line)))
      break;
  }
  return std::nullopt;
}

std::optional<Line> Outline::findEndDirective(Line first) {
  std::optional<Directive> directive = getDirective(first);
  std::optional<Line> last = findEnd(first);
  return directive && last && isEndOf(*last, *directive) ? last : std::nullopt;
}

void Outline::insertBefore(Line place, Line origin, const Twine &text) {
  // A directive must start its line.
  if (place != begin() && StringRef(std::prev(place)->text).ends_with(";"))
    std::prev(place)->text.back() = '\n';
  std::string lines = text.str();
  for (StringRef line : split(lines, '\n'))
    if (!line.empty())
      result.lines.insert(
          place, {(line + "\n").str(), origin->origin, /*isEdited=*/true});
}

void Outline::openBlock(Line place, Line origin, const Twine &specifications) {
  insertBefore(place, origin, blockStart + specifications);
}

void Outline::replace(Line line, const Twine &text) {
  line->text = (text + "\n").str();
  line->isEdited = true;
}

void Outline::remove(Line line) {
  line->text.clear();
  line->isEdited = true;
}

void Outline::unwrap(Line first) {
  if (std::optional<Line> last = findEndDirective(first))
    remove(*last);
  replace(first, "continue");
}
