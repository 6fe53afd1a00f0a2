//===- ListOutput.cpp - List-directed and namelist output -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Values are as short as they can be. A record ends early only where RECL= or
// the length of an internal file demands it.
//
//===----------------------------------------------------------------------===//

#include "ListOutput.h"
#include "Numbers.h"
#include "Unit.h"

using namespace spruce::io;

size_t ListOutput::getRoom() const {
  return records->limit - std::min(records->limit, records->getColumn());
}

bool ListOutput::separate(size_t length) {
  size_t column = records->getColumn();
  if (parent && parent->getKind() == Kind::ListDirected &&
      column == static_cast<ListOutput *>(parent)->childColumn &&
      length <= getRoom())
    return true;
  bool isFull =
      length >= getRoom() || (unit && !unit->recordLength &&
                              column + length >= getSettings().lineLength);
  return (column == 0 || !isFull || nextRecord()) && records->put(*this, " ");
}

bool ListOutput::writeField() {
  followsString = false;
  return separate(field.size()) && records->put(*this, field.text());
}

bool ListOutput::writeComplex(const Scalar &value) {
  field.push('(');
  formatShortest(field, value.getPart(0), modes);
  field.push(modes.getSeparator());
  size_t middle = field.size();
  formatShortest(field, value.getPart(1), modes);
  field.push(')');
  if (field.size() < records->limit)
    return writeField();
  if (!separate(middle) || !records->put(*this, {field.data(), middle}))
    return false;
  field.dropFront(middle);
  return writeField();
}

/// A string that is too long for any record starts where it can.
static size_t getUnbrokenLength(size_t length, const Records &records) {
  return length < records.limit ? length : 1;
}

/// Whether a record would end within a doubled quote, if a string opened at
/// this column.
static bool splitsQuotes(const Scalar &string, char32_t quote, size_t column,
                         size_t limit) {
  for (size_t at = 0; at < string.getLength(); ++at, ++column)
    if (string.getCharacter(at) == quote && (++column + 1) % limit == 0)
      return true;
  return false;
}

/// An internal record cannot end early, since its padding would join the
/// string. So the string moves right until no doubled quote lies across two
/// records.
bool ListOutput::alignQuotes(const Scalar &string, char quote) {
  for (size_t shift = 0; shift < records->limit; ++shift) {
    if (getRoom() == 0 && !nextRecord())
      return false;
    if (!splitsQuotes(string, quote, records->getColumn(), records->limit))
      return true;
    records->put(*this, " ");
  }
  return fail(Iostat::IostatRecordWriteOverrun,
              "A string has too many quotes for the internal file's records");
}

bool ListOutput::writeDelimited(const Scalar &string, char quote) {
  size_t length = string.getLength(), total = length + 2;
  for (size_t at = 0; at < length; ++at)
    total += string.getCharacter(at) == char32_t(quote);
  // A record that goes on with a string starts with no blank.
  auto put = [&](char32_t code, size_t times) {
    if (times > getRoom() && !nextRecord())
      return false;
    return records->putCode(*this, code) &&
           (times == 1 || records->putCode(*this, code));
  };
  if (!separate(getUnbrokenLength(total, *records)) ||
      (!unit && !alignQuotes(string, quote)) || !put(quote, 1))
    return false;
  for (size_t at = 0; at < length; ++at)
    if (char32_t code = string.getCharacter(at);
        !put(code, code == char32_t(quote) ? 2 : 1))
      return false;
  return put(quote, 1);
}

bool ListOutput::writeString(const Scalar &string) {
  Delim delim = modes.delim.value_or(isNamelist ? Delim::Quote : Delim::None);
  if (delim != Delim::None)
    return writeDelimited(string, delim == Delim::Quote ? '"' : '\'');
  size_t length = string.getLength();
  if (!std::exchange(followsString, !isNamelist) &&
      !separate(getUnbrokenLength(length, *records)))
    return false;
  for (size_t first = 0, last; first < length; first = last) {
    if (getRoom() == 0 && !(nextRecord() && records->put(*this, " ")))
      return false;
    last = first + std::clamp<size_t>(getRoom(), 1, length - first);
    if (!records->putString(*this, string, first, last))
      return false;
  }
  return true;
}

bool ListOutput::transferScalar(const Scalar &value) {
  field.clear();
  switch (value.type.category) {
  case Category::Character:
    return writeString(value);
  case Category::Complex:
    return writeComplex(value);
  case Category::Real:
    formatShortest(field, value, modes);
    break;
  case Category::Logical:
    field.push(value.getInteger() ? 'T' : 'F');
    break;
  default:
    formatInteger(field, value, 0, -1, modes);
  }
  return writeField();
}

bool ListOutput::transferDefined(const Scalar &element,
                                 const DefinedProcedure &procedure) {
  followsString = false;
  if (!separate(1))
    return false;
  childColumn = records->getColumn();
  return callDefined(element, procedure,
                     isNamelist ? "NAMELIST" : "LISTDIRECTED");
}

bool ListOutput::writeName(const char *before, const char *name,
                           const char *after) {
  field.clear();
  field.append(before);
  while (*name)
    field.push(char(toUpper(*name++)));
  field.append(after);
  return writeField();
}

bool ListOutput::writeNamelist(const NamelistGroup &group) {
  isNamelist = true;
  interfaces = group.interfaces;
  if (!start() || !writeName("&", group.name, ""))
    return false;
  // An internal file may have too few records for one to each object.
  bool usesLines = unit && !parent;
  char separator = modes.getSeparator();
  for (size_t i = 0; i < group.count; ++i) {
    if (i > 0 && getRoom() > 0)
      records->put(*this, {&separator, 1});
    if ((usesLines && !nextRecord()) ||
        !writeName("", group.objects[i].name, "=") ||
        !transfer(Item(*group.objects[i].descriptor)))
      return false;
  }
  if (!usesLines && getRoom() > 0)
    return records->put(*this, "/");
  return nextRecord() && writeName("/", "", "");
}
