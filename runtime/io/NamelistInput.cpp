//===- NamelistInput.cpp - Groups and designators in namelist input -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every loop here reads a character or ends the statement, so no input can make
// it hang.
//
//===----------------------------------------------------------------------===//

#include "ListInput.h"
#include "Numbers.h"

using namespace spruce::io;

struct ListInput::Designator {
  /// The elements that the values go to.
  Item item;
  /// After one element of an array, as an extension, values go on to those that
  /// follow it. This is the array, and the place of the element.
  std::optional<Item> sequence = std::nullopt;
  size_t first = 0;
};

static bool isNameCharacter(int c) {
  return isLetter(c) || isDigit(c) || c == '_' || c == '$';
}

static std::string_view getLeadingName(std::string_view text) {
  if (text.empty() || !isLetter(text[0]))
    return {};
  return {text.data(),
          size_t(std::find_if_not(text.begin(), text.end(), isNameCharacter) -
                 text.begin())};
}

static const NamelistGroup::Object *findObject(const NamelistGroup &group,
                                               std::string_view name) {
  for (size_t i = 0; i < group.count; ++i)
    if (equalIgnoringCase(group.objects[i].name, name))
      return &group.objects[i];
  return nullptr;
}

/// Tells the next object's name from a value such as T, NaN(1) or an unquoted
/// string, by what follows it in the record.
bool ListInput::isAtName() const {
  std::string_view rest = records->getRest(), name = getLeadingName(rest);
  auto *next =
      std::find_if_not(rest.begin() + name.size(), rest.end(), isBlank);
  if (name.empty() || next == rest.end())
    return false;
  return *next == '=' || *next == '%' ||
         (*next == '(' && findObject(*group, name));
}

/// A name's equals sign may be in a later record.
bool ListInput::wasName() {
  hasReadName = shape == Shape::Word && !objectName.empty() &&
                findObject(*group, text.text()) && skipSpace() &&
                (records->peek() == '=' || records->peek() == '%');
  return hasReadName;
}

bool ListInput::failInNamelist(const char *why) {
  return fail(Iostat::IostatGenericError, "%s %.*s in namelist group %s", why,
              int(std::min<size_t>(objectName.size(), 200)), objectName.data(),
              group->name);
}

std::string_view ListInput::scanName() {
  std::string_view name = getLeadingName(records->getRest());
  records->position += name.size();
  return name;
}

/// So that nothing in its strings is taken for the start of a group.
void ListInput::skipOtherGroup() {
  while (skipSpace()) {
    std::string_view rest = records->getRest();
    if (rest[0] == '/' || rest[0] == '&' || rest[0] == '$')
      return;
    size_t close =
        rest[0] == '\'' || rest[0] == '"' ? rest.find(rest[0], 1) : 0;
    records->position += close == rest.npos ? rest.size() : close + 1;
  }
}

bool ListInput::findGroup() {
  while (isOk() && skipSpace()) {
    if (!accept('&') && !accept('$')) {
      ++records->position;
      continue;
    }
    std::string_view name = scanName();
    if (equalIgnoringCase(name, group->name) &&
        (endsValue(records->peek()) || records->peek() == ';'))
      return true;
    if (!name.empty() && !equalIgnoringCase(name, "END"))
      skipOtherGroup();
  }
  return false;
}

/// Leaves the bound alone if there is none.
bool ListInput::parseBound(std::optional<int64_t> &bound) {
  if (!skipSpace())
    return false;
  std::string_view rest = records->getRest();
  size_t length = rest[0] == '+' || rest[0] == '-';
  while (length < rest.size() && isDigit(rest[length]))
    ++length;
  if (length == 0)
    return true;
  records->position += length;
  Scalar value{getNumericType(Category::Integer, 8),
               reinterpret_cast<char *>(&bound.emplace())};
  return parseInteger({rest.data(), length}, value) == Parsed::Ok
             ? skipSpace()
             : failInNamelist("Bad subscript of");
}

bool ListInput::parseSubscripts(Designator &designator, Item &part) {
  const Item whole = part;
  size_t place = 0, weight = 1;
  part.rank = 0;
  for (int d = 0; d < whole.rank; ++d) {
    auto [lower, extent, stride] = whole.dim[d];
    std::optional<int64_t> first, last, step;
    if (!parseBound(first))
      return false;
    bool isSection = accept(':');
    if (isSection && !(parseBound(last) && (!accept(':') || parseBound(step))))
      return false;
    bool isLast = d + 1 == whole.rank;
    if ((!first && !isSection) || step == 0 ||
        !(isLast ? accept(')') : accept(',') || accept(modes.getSeparator())))
      return failInNamelist("Bad subscript of");
    Int128 from = Int128(first.value_or(lower)) - lower, by = step.value_or(1);
    Int128 to = !isSection ? from : last ? Int128(*last) - lower : extent - 1;
    Int128 count = (to - from + by) / by, end = from + (count - 1) * by;
    if (count <= 0 || from < 0 || from >= extent || end < 0 || end >= extent)
      return failInNamelist("Subscript out of range for");
    part.address += CFI_index_t(from) * stride;
    if (isSection)
      part.dim[part.rank++] = {1, CFI_index_t(count),
                               count > 1 ? CFI_index_t(by) * stride : stride};
    place += size_t(from) * weight;
    weight *= extent;
  }
  if (part.rank == 0 && designator.item.rank == 0) {
    designator.sequence = whole;
    designator.first = place;
  }
  return true;
}

bool ListInput::parseSubstring(Item &part) {
  std::optional<int64_t> first = 1, last = part.type.bytes / part.type.kind;
  int64_t length = *last;
  if (!parseBound(first) || !accept(':') || !parseBound(last) || !accept(')'))
    return failInNamelist("Bad substring of");
  if (*first < 1 || *last > length || *last < *first)
    return failInNamelist("Substring out of range for");
  part.address += (*first - 1) * part.type.kind;
  part.type.bytes = (*last - *first + 1) * part.type.kind;
  return true;
}

/// Looks in the parent components too.
static std::optional<Item> findComponent(const Item &structure,
                                         std::string_view name) {
  const DerivedType *type = structure.type.derived;
  if (!type)
    return std::nullopt;
  for (const Component &component : type->components)
    if (equalIgnoringCase(component.name.text(), name))
      return Item(component, structure.address);
  if (!type->hasParent)
    return std::nullopt;
  return findComponent(Item(*type->components.begin(), structure.address),
                       name);
}

bool ListInput::selectComponent(Designator &designator, Item &part) {
  if (!skipSpace())
    return false;
  std::string_view name = scanName();
  objectName.push('%');
  objectName.append(name);
  designator.sequence.reset();
  bool isImaginary = equalIgnoringCase(name, "IM");
  if (part.type.category == Category::Complex &&
      (isImaginary || equalIgnoringCase(name, "RE"))) {
    part = Item(part.type.getPart(),
                part.address + isImaginary * part.type.bytes / 2);
    return true;
  }
  std::optional<Item> component = findComponent(part, name);
  if (!component)
    return failInNamelist("No component");
  part = *component;
  return true;
}

bool ListInput::parseDesignator(Designator &designator) {
  Item &item = designator.item;
  for (Item part = std::exchange(item, Item(item.type, nullptr));;) {
    if (!part.address && part.type.bytes > 0 && part.getCount() > 0)
      return failInNamelist("No storage for");
    if (!skipSpace())
      return false;
    // `names(2:3)(1:4)` has subscripts; `name(1:4)` has none.
    if (part.rank > 0 && accept('(') &&
        !(parseSubscripts(designator, part) && skipSpace()))
      return false;
    if (part.type.category == Category::Character && accept('(')) {
      designator.sequence.reset();
      if (!parseSubstring(part) || !skipSpace())
        return false;
    }
    if (part.rank > 0 && item.rank > 0)
      return failInNamelist("Two array parts in");
    if (part.rank > 0)
      item = part;
    item.type = part.type;
    item.address = part.address;
    if (!accept('%'))
      return accept('=') ||
             failInNamelist(records->peek() == '(' ? "Unexpected subscript of"
                                                   : "Missing '=' after");
    if (!selectComponent(designator, part))
      return false;
  }
}

bool ListInput::readObject() {
  std::string_view rest = records->getRest();
  std::string_view name =
      std::exchange(hasReadName, false) ? text.text() : scanName();
  if (name.empty() && !objectName.empty())
    return failInNamelist("Too many or bad values for");
  objectName.clear();
  objectName.append(name.empty() ? trimmed(rest) : name);
  const NamelistGroup::Object *object = findObject(*group, name);
  if (!object)
    return failInNamelist("Cannot match namelist object name");
  Designator designator{Item(*object->descriptor)};
  if (!parseDesignator(designator))
    return false;
  followsValue = isAtEnd = false;
  if (const std::optional<Item> &array = designator.sequence) {
    for (size_t i = designator.first; i < array->getCount() && !isAtEnd; ++i)
      if (!transfer(Item(array->type, array->getElement(i))))
        return false;
  } else if (!transfer(designator.item)) {
    return false;
  }
  return std::exchange(repeats, 0) == 0 || shape == Shape::Null ||
         failInNamelist("Repeat count too large for");
}

bool ListInput::readNamelist(const NamelistGroup &namelist) {
  group = &namelist;
  interfaces = group->interfaces;
  if (!start() || !findGroup())
    return false;
  while (isOk() && skipSpace()) {
    if (accept(',') || accept(';'))
      continue;
    if (accept('/'))
      return true;
    // `&END`, `$END` and `$` are old forms of the slash.
    if (accept('&') || accept('$')) {
      std::string_view name = scanName();
      return name.empty() || equalIgnoringCase(name, "END") ||
             fail(Iostat::IostatGenericError,
                  "Namelist group %s is not terminated with / or &end",
                  group->name);
    }
    if (!readObject())
      return false;
  }
  return false;
}
