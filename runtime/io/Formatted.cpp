//===- Formatted.cpp - Transfers with an explicit format ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formatted.h"
#include "Numbers.h"
#include "Unit.h"

using namespace spruce::io;

FormattedTransfer::FormattedTransfer(bool isInput, Target target,
                                     std::string_view text,
                                     const CFI_cdesc_t *descriptor,
                                     Source source)
    : Transfer(Kind::Formatted, isInput, target, source),
      format(*this, descriptor ? gatherFormat(Item(*descriptor)) : text) {}

/// An old program may keep a format in an array of numbers.
std::string_view FormattedTransfer::gatherFormat(const Item &array) {
  Type type = array.type;
  if (type.category != Category::Character)
    type.kind = 1;
  for (size_t i = 0; i < array.getCount(); ++i) {
    Scalar element{type, array.getElement(i)};
    for (size_t at = 0; at < element.getLength(); ++at)
      gathered.push(char(element.getCharacter(at)));
  }
  return gathered.text();
}

bool FormattedTransfer::writeLiteral(const Edit &edit) {
  if (isInput)
    return fail(Iostat::IostatErrorInFormat,
                "Constant string in an input format");
  std::string_view text = edit.text;
  for (size_t at; edit.quote && (at = text.find(edit.quote)) != text.npos;
       text.remove_prefix(at + 2))
    records->put(*this, {text.data(), at + 1});
  return records->put(*this, text);
}

bool FormattedTransfer::findDataEdit(Edit &edit, bool hasItem) {
  while (isOk() && format.next(edit, modes) && !edit.isForData()) {
    int64_t position = records->position, left = records->leftLimit;
    switch (edit.code) {
    case Edit::Literal:
      writeLiteral(edit);
      break;
    case Edit::Move:
      records->position = std::max(position + edit.width, left);
      break;
    case Edit::Tab:
      records->position = left + std::max(edit.width - 1, 0);
      break;
    case Edit::Slash:
      for (int i = 0; i < edit.width && nextRecord(); ++i)
        ;
      break;
    case Edit::NoAdvance:
      if (!isInput && unit && unit->access != Access::Direct)
        given.advance = Answer::No;
      break;
    default:
      if (!hasItem)
        return true;
      if (edit.code == Edit::End && format.revert())
        nextRecord();
    }
  }
  return isOk();
}

void FormattedTransfer::finish() {
  Edit unused;
  if (isOk())
    findDataEdit(unused, /*hasItem=*/false);
  Transfer::finish();
}

bool FormattedTransfer::transferDefined(const Scalar &element,
                                        const DefinedProcedure &procedure) {
  Edit edit;
  if (!findDataEdit(edit, /*hasItem=*/true))
    return false;
  if (edit.code != Edit::DT) {
    format.putBack();
    return transferComponents(element);
  }
  Buffer<char> type;
  Buffer<int, 8> values;
  type.append("DT");
  Format(*this, edit.text).parseDefined(type, values);
  return callDefined(element, procedure, type.text(), values.data(),
                     values.size());
}

/// For -fdec-format-defaults, by the table in gfortran's manual.
static void giveDefaultWidth(Edit &edit, const Type &type) {
  int kind = type.kind;
  if (type.category == Category::Real && edit.code >= Edit::D &&
      edit.code <= Edit::G && edit.code != Edit::DT) {
    edit.width = kind <= 4 ? 15 : kind == 8 ? 25 : 42;
    edit.digits = kind <= 4 ? 7 : kind == 8 ? 16 : 33;
  } else if (type.category == Category::Integer && edit.code != Edit::A) {
    edit.width = kind <= 2 ? 7 : kind == 4 ? 12 : kind == 8 ? 23 : 44;
  }
}

bool FormattedTransfer::suitEdit(Edit &edit, const Type &type) {
  if (edit.width < 0 && edit.code != Edit::A && getSettings().hasDefaultWidths)
    giveDefaultWidth(edit, type);
  Category category = type.category;
  bool isInteger =
      category == Category::Integer || category == Category::Unsigned;
  if (edit.code == Edit::G && category != Category::Real) {
    edit.code = isInteger                       ? Edit::I
                : category == Category::Logical ? Edit::L
                                                : Edit::A;
    edit.digits = -1;
    if (edit.width == 0)
      edit.width = -1;
  }
  bool suits = false;
  switch (edit.code) {
  // Old programs keep text in numbers.
  case Edit::A:
  case Edit::B:
  case Edit::O:
  case Edit::Z:
    return true;
  case Edit::DT:
    break;
  case Edit::I:
    suits = isInteger;
    break;
  case Edit::L:
    suits = isInteger || category == Category::Logical;
    break;
  default:
    suits = category == Category::Real;
  }
  return suits || fail(Iostat::IostatErrorInFormat,
                       "Edit descriptor %s does not suit an item of type %s",
                       edit.getName(), type.getName());
}

bool FormattedTransfer::transferScalar(const Scalar &scalar) {
  if (scalar.type.category == Category::Complex)
    return transferScalar(scalar.getPart(0)) &&
           transferScalar(scalar.getPart(1));
  Edit edit;
  if (!findDataEdit(edit, /*hasItem=*/true) || !suitEdit(edit, scalar.type) ||
      (isInput && !records->load(*this)))
    return false;
  if (edit.code != Edit::A)
    return isInput ? read(scalar, edit) : write(scalar, edit);
  Scalar string = scalar;
  if (string.type.category != Category::Character)
    string.type.kind = 1;
  return isInput ? readString(string, edit) : writeString(string, edit);
}

bool FormattedTransfer::writeString(const Scalar &string, const Edit &edit) {
  size_t length = string.getLength(), first = 0;
  size_t width = edit.width <= 0 ? length : edit.width;
  length = std::min(length, width);
  if (!records->putBlanks(*this, width - length))
    return false;
  if (unit && unit->access == Access::Stream)
    for (size_t at = 0; at < length; ++at)
      if (string.getCharacter(at) == '\n' &&
          !(records->putString(*this, string, std::exchange(first, at + 1),
                               at) &&
            nextRecord()))
        return false;
  return records->putString(*this, string, first, length);
}

bool FormattedTransfer::write(const Scalar &value, const Edit &edit) {
  field.clear();
  switch (edit.code) {
  case Edit::I:
    formatInteger(field, value, edit.width, edit.digits, modes);
    break;
  case Edit::B:
  case Edit::O:
  case Edit::Z:
    formatBits(field, value, edit);
    break;
  case Edit::L:
    field.push(value.getInteger() ? 'T' : 'F');
    justify(field, 0, edit.width);
    break;
  default:
    if (!formatReal(field, value, edit, modes))
      return fail(Iostat::IostatBadScaleFactor,
                  "Scale factor %dP does not suit %s%d.%d", modes.scale,
                  edit.getName(), edit.width, edit.digits);
  }
  return records->put(*this, field.text());
}

std::string_view FormattedTransfer::takeField(size_t width) {
  std::string_view rest = records->getRest();
  std::string_view text(rest.data(), std::min(width, rest.size()));
  records->position += width;
  transferredCount += text.size();
  return text;
}

/// For a field that the record ends in. Returns whether it is padded.
bool FormattedTransfer::checkShortField() {
  // A child statement that does not ask about the end of a record is spared it.
  bool isNonAdvancing = parent ? handlesEor : !isAdvancing();
  if (isNonAdvancing && records->isIncomplete() &&
      unit->access == Access::Stream && transferredCount == 0)
    failAtEndOfFile();
  else if (isNonAdvancing || modes.pad == Answer::No)
    fail(Iostat::IostatEor, "End of record");
  return modes.pad == Answer::Yes;
}

bool FormattedTransfer::readString(const Scalar &variable, const Edit &edit) {
  size_t length = variable.getLength(), start = records->position;
  size_t width = edit.width <= 0 ? length : edit.width;
  std::string_view text = takeField(width);
  if (text.size() < width && !checkShortField())
    return false;
  size_t skipped = std::min(width - std::min(width, length), text.size());
  text.remove_prefix(skipped);
  if (variable.type.kind == 1)
    assignText(variable.address, length, text);
  else
    for (size_t at = 0; at < length; ++at)
      variable.setCharacter(
          at, at < text.size() ? records->getCode(start + skipped + at) : ' ');
  return isOk();
}

bool FormattedTransfer::read(const Scalar &variable, const Edit &edit) {
  std::string_view rest = records->getRest();
  size_t width = edit.width;
  // Without a width, a field is the next word.
  if (edit.width <= 0)
    width = std::min(rest.find(' ', rest.find_first_not_of(' ')), rest.size());
  // A comma ends a field early.
  size_t comma = std::string_view(rest.data(), std::min(width, rest.size()))
                     .find(modes.getSeparator());
  std::string_view text = takeField(std::min(width, comma));
  if (comma != rest.npos)
    ++records->position;
  else if (text.size() < width && !checkShortField())
    return false;

  field.clear();
  bool isWord = false;
  for (char c : text) {
    isWord |= toUpper(c) == 'N';
    if (!isBlank(c))
      field.push(c);
    else if (modes.blank == Blank::Zero && !field.empty() && !isWord)
      field.push('0');
  }
  if (field.empty() && edit.code != Edit::L)
    field.push('0');
  Parsed parsed;
  switch (edit.code) {
  case Edit::I:
    parsed = parseInteger(field.text(), variable);
    break;
  case Edit::B:
  case Edit::O:
  case Edit::Z:
    parsed = parseBits(field.text(), variable, edit);
    break;
  case Edit::L:
    parsed = parseLogical(field.text(), variable);
    break;
  default:
    parsed = parseReal(field.text(), variable, &edit, modes);
  }
  return checkParsed(*this, parsed, text, variable.type) && isOk();
}
