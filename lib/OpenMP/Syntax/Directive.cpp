//===- Directive.cpp - A directive as text --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fixed form has lost its blanks, so keywords are matched by their letters, and
// the longest wins.
//
//===----------------------------------------------------------------------===//

#include "Directive.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spruce;
using spruce::openmp::Clause;
using spruce::openmp::Directive;

/// The first place of `wanted` that is in no brackets or quotes.
static size_t findOutermost(StringRef text, char wanted) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char letter = text[at];
    if (depth == 0 && letter == wanted)
      return at;
    if (letter == '"' || letter == '\'')
      at = std::min(text.find(letter, at + 1), text.size());
    depth += int(StringRef("([{").contains(letter)) -
             int(StringRef(")]}").contains(letter));
  }
  return StringRef::npos;
}

openmp::Texts openmp::splitList(StringRef text, char separator) {
  Texts parts;
  if (text.trim().empty())
    return parts;
  for (size_t at = 0; at != StringRef::npos; text = text.substr(at + 1)) {
    at = findOutermost(text, separator);
    parts.push_back(text.take_front(at).trim());
  }
  return parts;
}

std::optional<StringRef> openmp::takeParentheses(StringRef &text) {
  StringRef rest = text.ltrim();
  size_t end =
      rest.consume_front("(") ? findOutermost(rest, ')') : StringRef::npos;
  if (end == StringRef::npos)
    return std::nullopt;
  text = rest.substr(end + 1).ltrim();
  return rest.take_front(end).trim();
}

bool openmp::isNameCharacter(char letter) {
  return isAlnum(letter) || letter == '_' || letter == '$';
}

StringRef openmp::takeName(StringRef &text) {
  StringRef name = text.ltrim().take_while(isNameCharacter);
  text = text.ltrim().substr(name.size()).ltrim();
  return name;
}

std::pair<StringRef, StringRef> openmp::splitCall(StringRef text) {
  StringRef name = takeName(text);
  return {name, takeParentheses(text).value_or("")};
}

std::string openmp::iterate(StringRef iterators, StringRef body) {
  std::string declarations, heads, tails;
  // Each is `[type ::] name = range`.
  for (StringRef iterator : splitList(iterators)) {
    StringRef type = "integer";
    if (Texts parts = splitList(iterator, ':');
        parts.size() > 2 && parts[1].empty()) {
      type = parts[0];
      iterator = iterator.substr(parts[2].data() - iterator.data());
    }
    auto [name, range] = iterator.split('=');
    declarations += (type + "::" + name + "\n").str();
    heads +=
        ("do " + name + "=" + join(splitList(range, ':'), ",") + "\n").str();
    tails += "end do\n";
  }
  return (blockStart + declarations + heads + body + "\n" + tails + "end block")
      .str();
}

std::string Clause::takeIterators() {
  Texts parts = splitList(argument, ':');
  if (parts.size() != 2)
    return "";
  std::string iterators;
  Texts others;
  for (StringRef modifier : splitList(parts[0]))
    if (auto [keyword, inside] = splitCall(modifier); keyword == "iterator")
      iterators = inside;
    else
      others.push_back(modifier);
  if (!iterators.empty())
    argument = (others.empty() ? "" : join(others, ",") + ":") + parts[1].str();
  return iterators;
}

static StringRef getDirectiveName(omp::Directive id) {
  return omp::getOpenMPDirectiveName(id, /*Ver=*/52);
}

/// How much of `text` spells the words of `keyword`, or zero.
static size_t matchWords(StringRef text, StringRef keyword) {
  StringRef rest = text;
  for (StringRef word : split(keyword, ' '))
    if (rest = rest.ltrim(" _"); !rest.consume_front(word))
      return 0;
  return text.size() - rest.size();
}

template <typename Id, typename GetName>
static std::optional<Id> takeKeyword(StringRef &text, size_t count,
                                     GetName getName) {
  std::optional<Id> best;
  size_t longest = 0;
  for (size_t number : seq(count))
    if (size_t length = matchWords(text, getName(Id(number)));
        length > longest) {
      best = Id(number);
      longest = length;
    }
  text = text.substr(longest).ltrim();
  return best;
}

std::optional<Directive> Directive::parse(StringRef text) {
  Directive directive;
  text = text.trim();
  directive.isBegin = text.consume_front("begin");
  directive.isEnd = text.consume_front("end");
  auto id = takeKeyword<omp::Directive>(text, omp::Directive_enumSize,
                                        getDirectiveName);
  if (!id)
    return std::nullopt;
  directive.id = *id;
  directive.argument = takeParentheses(text).value_or("");
  auto getClauseName = [](omp::Clause clause) {
    return omp::getOpenMPClauseName(clause);
  };
  while (!(text = text.ltrim(" ,")).empty()) {
    auto clause =
        takeKeyword<omp::Clause>(text, omp::Clause_enumSize, getClauseName);
    if (!clause)
      return std::nullopt;
    directive.clauses.push_back({getClauseName(*clause).str(),
                                 takeParentheses(text).value_or("").str()});
  }
  return directive;
}

static std::string spellCall(StringRef name, StringRef argument) {
  return argument.empty() ? name.str() : (name + "(" + argument + ")").str();
}

std::string Directive::spell() const {
  std::string text = sentinel.str() + (isEnd ? " end " : " ") +
                     spellCall(getDirectiveName(id), argument);
  for (const Clause &clause : clauses)
    text += " " + spellCall(clause.name, clause.argument);
  return text;
}

std::string Directive::spellEnd() const {
  return Directive{id, /*isBegin=*/false, /*isEnd=*/true, argument, {}}.spell();
}

bool Directive::takesLoop() const {
  return !isEnd &&
         omp::getDirectiveAssociation(id) == omp::Association::LoopNest;
}

bool Directive::takesBlock() const {
  if (isEnd ||
      is_contained({omp::OMPD_atomic, omp::OMPD_allocators, omp::OMPD_dispatch},
                   id))
    return false;
  if (id == omp::OMPD_ordered)
    return none_of(clauses, [](const Clause &clause) {
      return clause.name == "depend" || clause.name == "doacross";
    });
  return isBegin || omp::getDirectiveAssociation(id) == omp::Association::Block;
}

Clause *Directive::find(StringRef name) {
  auto *found = find_if(
      clauses, [&](const Clause &clause) { return clause.name == name; });
  return found == clauses.end() ? nullptr : found;
}

SmallVector<Clause> Directive::take(ArrayRef<StringRef> names) {
  SmallVector<Clause> taken, kept;
  for (Clause &clause : clauses)
    (is_contained(names, clause.name) ? taken : kept).push_back(clause);
  clauses = kept;
  return taken;
}

bool Directive::lists(StringRef variable) const {
  return any_of(clauses, [&](const Clause &clause) {
    Texts parts = splitList(clause.argument, ':');
    if (parts.empty() ||
        !is_contained({"private", "firstprivate", "lastprivate", "linear"},
                      clause.name))
      return false;
    return is_contained(
        splitList(clause.name == "linear" ? parts.front() : parts.back()),
        variable);
  });
}
