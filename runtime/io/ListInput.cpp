//===- ListInput.cpp - Values in list-directed and namelist input ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The separator after a value is read only when the next value is wanted, so a
// statement never waits for a record that it does not need.
//
//===----------------------------------------------------------------------===//

#include "ListInput.h"
#include "Numbers.h"

using namespace spruce::io;

void ListInput::begin() {
  Transfer::begin();
  // An earlier child statement may have left its separator.
  followsValue = parent;
  if (parent && parent->getKind() == Kind::ListDirected && !group)
    group = static_cast<ListInput *>(parent)->group;
}

bool ListInput::skipSpace() {
  while (records->load(*this)) {
    int c;
    while (isBlank(c = records->peek()))
      ++records->position;
    if (c != Records::endOfRecord && !(group && c == '!'))
      return true;
    records->skip();
  }
  return false;
}

bool ListInput::accept(char c) {
  return records->peek() == c && ++records->position;
}

bool ListInput::endsValue(int c) const {
  return isBlank(c) || c == modes.getSeparator() || c == '/' ||
         c == Records::endOfRecord ||
         (group && (c == '!' || c == '&' || c == '$'));
}

bool ListInput::findValue() {
  if (isAtEnd || !skipSpace() ||
      (followsValue && accept(modes.getSeparator()) && !skipSpace()))
    return false;
  int c = records->peek();
  isAtEnd = c == '/' || (group && (c == '&' || c == '$' || isAtName()));
  followsValue = true;
  return !isAtEnd;
}

/// Moves some characters of the record to the value.
void ListInput::keep(size_t count, const Type &type) {
  text.append(records->getRest().data(), count);
  if (type.category == Category::Character && type.kind > 1)
    for (size_t i = 0; i < count; ++i)
      codes.push(records->getCode(records->position + i));
  records->position += count;
}

bool ListInput::scanRepeatCount() {
  std::string_view rest = records->getRest();
  size_t digits =
      std::find_if_not(rest.begin(), rest.end(), isDigit) - rest.begin();
  repeats = 1;
  if (digits == 0 || digits == rest.size() || rest[digits] != '*')
    return true;
  records->position += digits + 1;
  Scalar count{getNumericType(Category::Integer, 8),
               reinterpret_cast<char *>(&repeats)};
  return (parseInteger({rest.data(), digits}, count) == Parsed::Ok &&
          repeats > 0) ||
         fail(Iostat::IostatGenericError, "Bad repeat count '%.*s'",
              int(std::min<size_t>(digits, 60)), rest.data());
}

void ListInput::scanWord(const Type &type, char terminator) {
  std::string_view rest = records->getRest();
  size_t count = 0;
  // The parentheses of NaN(...) belong to the word.
  for (int depth = 0; count < rest.size() && !endsValue(uint8_t(rest[count])) &&
                      (rest[count] != terminator || depth > 0);
       ++count)
    depth += (rest[count] == '(') - (rest[count] == ')');
  keep(count, type);
}

bool ListInput::scanQuoted(const Type &type) {
  char quote = char(records->peek());
  ++records->position;
  while (records->load(*this)) {
    std::string_view rest = records->getRest();
    keep(std::min(rest.find(quote), rest.size()), type);
    if (!accept(quote))
      records->skip();
    else if (records->peek() == quote)
      keep(1, type);
    else
      return true;
  }
  return false;
}

bool ListInput::scanPair(const Type &type) {
  auto scanPart = [&](char terminator) {
    if (!skipSpace())
      return false;
    scanWord(type, ')');
    return skipSpace() && (accept(terminator) ||
                           checkParsed(*this, Parsed::Bad, text.text(), type));
  };
  ++records->position;
  if (!scanPart(modes.getSeparator()))
    return false;
  middle = text.size();
  return scanPart(')');
}

bool ListInput::scanValue(const Type &type) {
  if (!scanRepeatCount())
    return false;
  text.clear();
  codes.clear();
  int c = records->peek();
  shape = endsValue(c)                                     ? Shape::Null
          : c == '\'' || c == '"'                          ? Shape::Quoted
          : c == '(' && type.category == Category::Complex ? Shape::Pair
                                                           : Shape::Word;
  if (shape == Shape::Word)
    scanWord(type);
  else if (shape != Shape::Null &&
           !(shape == Shape::Quoted ? scanQuoted(type) : scanPair(type)))
    return false;
  return endsValue(records->peek()) ||
         fail(Iostat::IostatBadListDirectedInputSeparator,
              "Bad character '%c' after a value in list-directed input",
              records->peek());
}

bool ListInput::storeString(const Scalar &variable) {
  size_t length = variable.getLength();
  if (variable.type.kind == 1)
    assignText(variable.address, length, text.text());
  else
    for (size_t at = 0; at < length; ++at)
      variable.setCharacter(at, at < codes.size()  ? codes[at]
                                : at < text.size() ? uint8_t(text[at])
                                                   : ' ');
  return true;
}

/// Namelist input may give an integer as `3.` or `3.0`.
static std::string_view dropZeroFraction(std::string_view text, char point) {
  size_t last = text.find_last_not_of('0');
  return last != text.npos && text[last] == point
             ? std::string_view(text.data(), last)
             : text;
}

bool ListInput::store(const Scalar &variable) {
  Category category = variable.type.category;
  std::string_view word = text.text();
  Parsed parsed = Parsed::Bad;
  if (shape == Shape::Null)
    return true;
  if (category == Category::Character && shape != Shape::Pair)
    return storeString(variable);
  if (category == Category::Complex && shape == Shape::Pair) {
    parsed =
        parseReal({word.data(), middle}, variable.getPart(0), nullptr, modes);
    if (parsed == Parsed::Ok)
      parsed = parseReal({word.data() + middle, word.size() - middle},
                         variable.getPart(1), nullptr, modes);
  } else if (category != Category::Complex && shape == Shape::Word) {
    parsed = category == Category::Real
                 ? parseReal(word, variable, nullptr, modes)
             : category == Category::Logical
                 ? parseLogical(word, variable)
                 : parseInteger(group ? dropZeroFraction(word, modes.getPoint())
                                      : word,
                                variable);
  }
  if (parsed != Parsed::Ok && !objectName.empty())
    return fail(Iostat::IostatGenericError,
                "Bad %s value '%.*s' for namelist object %.*s",
                variable.type.getName(), int(std::min<size_t>(word.size(), 60)),
                word.data(), int(objectName.size()), objectName.data());
  return checkParsed(*this, parsed, word, variable.type);
}

bool ListInput::transferScalar(const Scalar &variable) {
  if (repeats == 0) {
    if (!findValue() || !scanValue(variable.type))
      return isOk();
    if (wasName()) {
      repeats = 0;
      return isAtEnd = true;
    }
  }
  --repeats;
  return store(variable);
}

bool ListInput::transferRun(const Type &type, char *address, size_t count,
                            ptrdiff_t stride) {
  for (; count > 0 && !isAtEnd; --count, address += stride)
    if (!transferScalar({type, address}))
      return false;
  return true;
}

bool ListInput::transferDefined(const Scalar &element,
                                const DefinedProcedure &procedure) {
  if (repeats > 0 && shape == Shape::Null)
    return --repeats, true;
  if (!findValue() || records->peek() == modes.getSeparator())
    return isOk();
  return callDefined(element, procedure,
                     objectName.empty() ? "LISTDIRECTED" : "NAMELIST");
}
