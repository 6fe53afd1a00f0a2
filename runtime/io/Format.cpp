//===- Format.cpp - The interpreter of format specifications --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// As in other compilers, commas between items may be left out.
//
//===----------------------------------------------------------------------===//

#include "Format.h"

#include <climits>

using namespace spruce::io;

const char *Edit::getName() const {
  static const char *const names[] = {"A",  "B", "D", "DT", "E", "EN", "ES",
                                      "EX", "F", "G", "I",  "L", "O",  "Z"};
  return names[code];
}

bool Format::refuse(const char *why) {
  std::string_view shown = trimmed(text);
  return statement.fail(Iostat::IostatErrorInFormat,
                        "%s at character %zu of format %.*s", why,
                        std::min(at + 1, shown.size()),
                        int(std::min<size_t>(shown.size(), 500)), shown.data());
}

int Format::peek() {
  while (at < text.size() && (isBlank(text[at]) || text[at] == '\n'))
    ++at;
  return at < text.size() ? toUpper(uint8_t(text[at])) : 0;
}

bool Format::accept(char c) { return peek() == c && ++at; }

int Format::parseNumber() {
  if (!isDigit(peek()))
    return -1;
  int64_t number = 0;
  while (isDigit(peek()))
    if ((number = 10 * number + (text[at++] - '0')) > INT_MAX)
      return refuse("Number too large"), 1;
  return number;
}

bool Format::parseQuoted(Edit &edit) {
  edit.quote = text[at++];
  size_t start = at;
  for (;; at += 2) {
    at = std::min(text.find(edit.quote, at), text.size());
    if (at == text.size())
      return refuse("Unterminated string");
    if (at + 1 == text.size() || text[at + 1] != edit.quote)
      break;
  }
  edit.text = {text.data() + start, at++ - start};
  return true;
}

bool Format::parseDefined(Buffer<char> &type, Buffer<int, 8> &values) {
  if (Edit name; (peek() == '\'' || peek() == '"') && parseQuoted(name))
    for (size_t i = 0; i < name.text.size();
         i += 1 + (name.text[i] == name.quote))
      type.push(name.text[i]);
  if (accept('(')) {
    do {
      int sign = accept('-') ? -1 : (accept('+'), 1);
      if (!isDigit(peek()))
        return refuse("Integer expected");
      values.push(sign * parseNumber());
    } while (accept(','));
    if (!accept(')'))
      return refuse("Missing ')'");
  }
  return statement.isOk();
}

bool Format::parseData(Edit &edit, Edit::Code code, int count) {
  edit = {code};
  if (code == Edit::DT) {
    size_t start = at;
    Buffer<char> type;
    Buffer<int, 8> values;
    parseDefined(type, values);
    edit.text = {text.data() + start, at - start};
  } else {
    edit.width = parseNumber();
    if (edit.width >= 0 && accept('.')) {
      if ((edit.digits = parseNumber()) < 0)
        return refuse("Digits expected after '.'");
      bool hasExponent =
          (code >= Edit::D && code <= Edit::EX) || code == Edit::G;
      if (hasExponent && accept('E') &&
          (edit.exponentDigits = parseNumber()) < 0)
        return refuse("Digits expected after 'E'");
    }
  }
  ++dataCount;
  repeated = edit;
  repeats = std::max(count, 1) - 1;
  return statement.isOk();
}

/// Returns false, having read nothing, if the item is no change of mode.
bool Format::parseMode(int letter, Modes &modes) {
  auto set = [&](char second, auto &mode, auto value) {
    return accept(second) && (mode = value, true);
  };
  switch (letter) {
  case 'B':
    return set('N', modes.blank, Blank::Null) ||
           set('Z', modes.blank, Blank::Zero);
  case 'D':
    return set('C', modes.decimal, DecimalMode::Comma) ||
           set('P', modes.decimal, DecimalMode::Point);
  case 'R':
    return set('C', modes.round, Round::Compatible) ||
           set('D', modes.round, Round::Down) ||
           set('N', modes.round, Round::Nearest) ||
           set('P', modes.round, Round::Unspecified) ||
           set('U', modes.round, Round::Up) ||
           set('Z', modes.round, Round::Zero);
  case 'S':
    modes.sign = accept('P')   ? Sign::Plus
                 : accept('S') ? Sign::Suppress
                               : Sign::Unspecified;
    return true;
  default:
    return false;
  }
}

bool Format::parseItem(Edit &edit, int letter, int count) {
  auto data = [&](Edit::Code code) { return parseData(edit, code, count); };
  auto control = [&](Edit::Code code, int width = -1) {
    edit = {code, width};
    return statement.isOk();
  };
  switch (letter) {
  case 'A':
    return data(Edit::A);
  case 'B':
    return data(Edit::B);
  case 'D':
    return data(accept('T') ? Edit::DT : Edit::D);
  case 'E':
    return data(accept('N')   ? Edit::EN
                : accept('S') ? Edit::ES
                : accept('X') ? Edit::EX
                              : Edit::E);
  case 'F':
    return data(Edit::F);
  case 'G':
    return data(Edit::G);
  case 'I':
    return data(Edit::I);
  case 'L':
    return data(Edit::L);
  case 'O':
    return data(Edit::O);
  case 'Z':
    return data(Edit::Z);
  case 'H':
    if (count < 0 || size_t(count) > text.size() - at)
      return refuse("Bad Hollerith constant");
    edit = {Edit::Literal};
    edit.text = {text.data() + std::exchange(at, at + count), size_t(count)};
    return true;
  case 'T': {
    int sign = accept('L') ? -1 : accept('R') ? 1 : 0, number = parseNumber();
    if (number < 0)
      return refuse("Position expected after 'T'");
    return sign ? control(Edit::Move, sign * number)
                : control(Edit::Tab, number);
  }
  case 'X':
    return control(Edit::Move, count < 0 ? 1 : count);
  case '/':
    return control(Edit::Slash, std::max(count, 1));
  case ':':
    return control(Edit::Colon);
  case '$':
  case '\\':
    return control(Edit::NoAdvance);
  case '\'':
  case '"':
    --at;
    edit = {Edit::Literal};
    return count < 0 ? parseQuoted(edit) : refuse("Repeated string");
  default:
    --at;
    return refuse("Unexpected element");
  }
}

bool Format::closeGroup() {
  Group &group = groups.back();
  if (group.repeats < 0 && group.dataCount == dataCount)
    return refuse("Unlimited repetition without a data edit descriptor");
  group.dataCount = dataCount;
  if (group.repeats < 0 || --group.repeats > 0)
    at = group.start;
  else
    groups.resize(groups.size() - 1);
  return true;
}

bool Format::revert() {
  if (groups[0].dataCount == dataCount)
    return refuse("No data edit descriptor for the remaining items");
  groups[0].dataCount = dataCount;
  at = reversion;
  return true;
}

bool Format::next(Edit &edit, Modes &modes) {
  if (repeats > 0) {
    --repeats;
    edit = repeated;
    return true;
  }
  if (groups.empty()) {
    if (!accept('('))
      return refuse("Missing '('");
    groups.push({reversion = at, 1, 0});
  }
  while (statement.isOk()) {
    if (accept(','))
      continue;
    size_t start = at;
    bool isNegative = accept('-'), isSigned = isNegative || accept('+');
    int count = parseNumber();
    bool isUnlimited = count < 0 && accept('*');
    int letter = peek();
    if (letter == 0)
      return refuse("Missing ')'");
    ++at;
    if (letter == 'P' && count >= 0) {
      modes.scale = isNegative ? -count : count;
    } else if (isSigned || (isUnlimited && letter != '(') ||
               (count >= 0 && letter == ')')) {
      return --at, refuse("Unexpected element");
    } else if (count == 0 && letter != 'X' && letter != 'H') {
      return refuse("Zero repeat count");
    } else if (letter == '(') {
      if (groups.size() == 1)
        reversion = start;
      groups.push({at, isUnlimited ? -1 : std::max(count, 1), dataCount});
    } else if (letter == ')' && groups.size() > 1) {
      closeGroup();
    } else if (letter == ')') {
      edit = {Edit::End};
      return true;
    } else if (!parseMode(letter, modes)) {
      return parseItem(edit, letter, count);
    }
  }
  return false;
}
