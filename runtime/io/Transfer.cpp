//===- Transfer.cpp - What READ and WRITE statements share ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transfer.h"
#include "Commands.h"
#include "Unit.h"

#include <unistd.h>

using namespace spruce::io;

Transfer::Transfer(Kind kind, bool isInput, Target target, Source source)
    : Statement(source), kind(kind), isInput(isInput), number(target.number) {
  if (target.variable)
    internal.emplace(*target.variable);
}

bool Transfer::checkConnection(Unit &candidate) {
  Form form = kind == Kind::Unformatted ? Form::Unformatted : Form::Formatted;
  if (!candidate.isConnected && !connectByDefault(*this, candidate))
    return false;
  if (isInput && candidate.action == Action::Write)
    return fail(Iostat::IostatReadFromWriteOnly,
                "Cannot READ unit %d, which is opened for writing", number);
  if (!isInput && candidate.action == Action::Read)
    return fail(Iostat::IostatWriteToReadOnly,
                "Cannot WRITE unit %d, which is opened for reading", number);
  if (!std::exchange(candidate.isFormSettled, true))
    candidate.form = form;
  if (form != candidate.form)
    return form == Form::Formatted
               ? fail(Iostat::IostatFormattedIoOnUnformattedUnit,
                      "Formatted I/O on unformatted unit %d", number)
               : fail(Iostat::IostatUnformattedIoOnFormattedUnit,
                      "Unformatted I/O on formatted unit %d", number);
  if (!isInput && candidate.isAfterEndfile)
    return fail(Iostat::IostatWriteAfterEndfile,
                "Cannot WRITE unit %d after its end of file; use BACKSPACE or "
                "REWIND",
                number);
  return true;
}

bool Transfer::checkSpecifiers(Unit &candidate) {
  auto refuse = [&](const char *why) {
    return fail(Iostat::IostatErrorInKeyword, "%s on unit %d", why, number);
  };
  bool isDirect = candidate.access == Access::Direct;
  if (isDirect && kind == Kind::ListDirected)
    return fail(Iostat::IostatListIoOnDirectAccessUnit,
                "List-directed I/O on direct-access unit %d", number);
  if (isDirect != given.rec.has_value())
    return refuse(isDirect ? "Direct access needs REC="
                           : "REC= needs direct access");
  if (isDirect && given.advance == Answer::No)
    return refuse("ADVANCE='NO' conflicts with direct access");
  if (given.pos && candidate.access != Access::Stream)
    return refuse("POS= needs stream access");
  if (given.pos.value_or(1) < 1 || given.rec.value_or(1) < 1)
    return refuse(given.pos ? "POS= is not positive" : "REC= is not positive");
  if (given.asynchronous == Answer::Yes && !candidate.isAsynchronous)
    return fail(Iostat::IostatBadAsynchronous,
                "Unit %d is not opened with ASYNCHRONOUS='YES'", number);
  return true;
}

void Transfer::positionFile() {
  FileRecords &lines = unit->records;
  if (given.rec)
    unit->nextRecord = *given.rec;
  if (given.pos && *given.pos - 1 != unit->getFilePosition() &&
      !(isInput && lines.moveWithinRecord(*given.pos - 1))) {
    lines.leave();
    unit->file.seek(*given.pos - 1);
    unit->noteMove();
  }
  if (isInput) {
    unit->endPartialRecord(*this);
    unit->noteMove();
  } else if (kind != Kind::Unformatted) {
    lines.turnToOutput();
    lines.limit = unit->recordLength.value_or(Records::unlimited);
  }
  unit->openedAt.reset();
  checkFile(*unit);
}

void Transfer::beginChild(Transfer &caller) {
  if ((kind == Kind::Unformatted) != (caller.kind == Kind::Unformatted))
    fail(kind == Kind::Unformatted
             ? Iostat::IostatUnformattedChildOnFormattedParent
             : Iostat::IostatFormattedChildOnUnformattedParent,
         "A child I/O statement differs from its parent in its form");
  if (isInput != caller.isInput)
    fail(isInput ? Iostat::IostatChildInputFromOutputParent
                 : Iostat::IostatChildOutputToInputParent,
         "A child I/O statement differs from its parent in its direction");
  if (given.pos || given.rec)
    fail(Iostat::IostatBadOpOnChildUnit,
         "A child I/O statement may not have POS= or REC=");
  if (!isOk())
    return;
  parent = &caller;
  unit = caller.unit;
  records = caller.records;
  modes = caller.modes;
}

void Transfer::begin() {
  if (internal) {
    records = &*internal;
  } else {
    Unit &named = hold(Unit::get(number));
    if (named.transfer && named.transfer->isCallingProcedure) {
      beginChild(*named.transfer);
    } else if (holdIdle(named) && checkConnection(named) &&
               checkSpecifiers(named)) {
      unit = &named;
      modes = unit->modes;
      if (kind != Kind::Unformatted)
        records = &unit->records;
      positionFile();
    }
    if (!unit && !parent)
      return;
    claimed = &named;
    claimed->transfer = this;
  }
  modes.update(given);
  if (!records)
    return;
  records->leftLimit = records->position;
  if (isInput && !parent && isOk())
    records->load(*this);
}

bool Transfer::nextRecord() {
  if (!isInput)
    return records->advance(*this);
  if (!records->load(*this))
    return false;
  records->skip();
  // As in other compilers, a format may end with a slash in an internal file's
  // last record.
  return !unit || records->load(*this);
}

void Transfer::finish() {
  if (!records || parent)
    return;
  if (isInput) {
    if (isAdvancing() || !isOk())
      records->skip();
  } else if (!isAdvancing() && unit) {
    unit->records.commit();
  } else if (isOk() || records->getColumn() > 0) {
    records->advance(*this);
  }
}

void Transfer::finishExternal() {
  // The record that is written becomes the last one.
  bool endsFile = unit->access == Access::Sequential ||
                  (unit->access == Access::Stream && records && isAdvancing() &&
                   getSettings().truncatesStreams);
  if (endsFile && !std::exchange(unit->isAtEnd, true))
    unit->file.truncate();
  if (unit->flushesEachStatement) {
    if (unit->file.getDescriptor() == STDERR_FILENO)
      flushStandardOutput();
    unit->file.flush();
  }
  checkFile(*unit);
}

void Transfer::run() {
  start();
  finish();
  if (unit && !parent && !isInput)
    finishExternal();
  if (parent)
    parent->transferredCount += transferredCount;
  if (claimed)
    claimed->transfer = parent;
}

bool Transfer::transferRun(const Type &type, char *address, size_t count,
                           ptrdiff_t stride) {
  for (; count > 0; --count, address += stride)
    if (!transferScalar({type, address}))
      return false;
  return true;
}

bool Transfer::transfer(const Item &item) {
  if (!start())
    return false;
  if (!item.address && item.type.bytes > 0 && item.getCount() > 0 &&
      kind != Kind::Length)
    return fail(Iostat::IostatGenericError,
                "An I/O item is not allocated or not associated");
  return item.forEachRun([&](char *address, size_t count, ptrdiff_t stride) {
    if (item.type.category != Category::Derived)
      return transferRun(item.type, address, count, stride);
    for (; count > 0; --count, address += stride)
      if (!transferStructure({item.type, address}))
        return false;
    return true;
  }) && isOk();
}

bool Transfer::transferStructure(const Scalar &element) {
  if (!element.type.derived)
    return fail(Iostat::IostatGenericError, "An I/O item has no type");
  if (auto procedure = findProcedure(*element.type.derived))
    return transferDefined(element, *procedure);
  return transferComponents(element);
}

bool Transfer::transferComponents(const Scalar &element) {
  for (const Component &component : element.type.derived->components)
    if (Item part(component, element.address); part.address && !transfer(part))
      return false;
  return true;
}

static bool extends(const DerivedType *type, const DerivedType *ancestor) {
  while (type != ancestor && type->hasParent)
    type = static_cast<const DerivedType *>(
        type->components.begin()->derived.base_addr);
  return type == ancestor;
}

std::optional<DefinedProcedure>
Transfer::findProcedure(const DerivedType &type) const {
  using Fortran::common::DefinedIo;
  bool isText = kind == Kind::Formatted || kind == Kind::ListDirected;
  DefinedIo wanted =
      isInput  ? isText ? DefinedIo::ReadFormatted : DefinedIo::ReadUnformatted
      : isText ? DefinedIo::WriteFormatted
               : DefinedIo::WriteUnformatted;
  for (size_t i = 0; interfaces && i < interfaces->count; ++i) {
    const InterfaceTable::Entry &entry = interfaces->entries[i];
    if (entry.kind != wanted ||
        !(entry.isPolymorphic ? extends(&type, entry.type)
                              : &type == entry.type))
      continue;
    if (!entry.procedure)
      return std::nullopt;
    return {{entry.procedure, entry.isPolymorphic, entry.takesInteger8}};
  }
  // Special bindings for I/O follow the two for assignment.
  constexpr int firstBinding = 3;
  for (const SpecialBinding &special : type.specials)
    if (special.which == firstBinding + int(wanted) &&
        (special.binding || !interfaces || !interfaces->isComplete))
      return {{special.binding
                   ? type.bindings.begin()[special.binding - 1].procedure
                   : special.procedure,
               bool(special.descriptorArguments & 1),
               bool(special.takesInteger8)}};
  return std::nullopt;
}

bool Transfer::callDefined(const Scalar &element,
                           const DefinedProcedure &procedure,
                           std::string_view ioType, const int *values,
                           size_t valueCount) {
  DerivedBox<0> object{{element.address, element.type.bytes, CFI_VERSION, 0,
                        CFI_type_struct, CFI_attribute_pointer, /*addendum*/ 1},
                       element.type.derived,
                       0};
  void *first =
      procedure.isPolymorphic ? static_cast<void *>(&object) : element.address;
  // On a little-endian machine these serve as default integers too.
  Buffer<int64_t, 8> list;
  for (size_t i = 0; i < valueCount; ++i)
    list.push(values[i]);
  Type integer =
      getNumericType(Category::Integer, procedure.takesInteger8 ? 8 : 4);
  Box<1> vList{
      procedure.takesInteger8 || !values ? static_cast<void *>(list.data())
                                         : const_cast<int *>(values),
      integer.bytes,
      CFI_VERSION,
      1,
      CFI_type_t(procedure.takesInteger8 ? CFI_type_int64_t : CFI_type_int32_t),
      CFI_attribute_other,
      0,
      {{1, CFI_index_t(valueCount), CFI_index_t(integer.bytes)}}};

  // An internal file borrows a unit, by which the procedure can name it.
  Unit *borrowed = claimed ? nullptr : &Unit::takeNew();
  if (borrowed)
    borrowed->transfer = this;
  int64_t unitNumber = borrowed ? borrowed->number : number, status = 0;
  char text[512];
  assignText(text, sizeof text, "");
  size_t leftLimit = records ? records->leftLimit : 0;
  isCallingProcedure = true;
  if (kind == Kind::Unformatted)
    reinterpret_cast<void (*)(void *, void *, void *, char *, size_t)>(
        procedure.address)(first, &unitNumber, &status, text, sizeof text);
  else
    reinterpret_cast<void (*)(void *, void *, const char *, void *, void *,
                              char *, size_t, size_t)>(procedure.address)(
        first, &unitNumber, ioType.data(), &vList, &status, text, ioType.size(),
        sizeof text);
  isCallingProcedure = false;
  if (records)
    records->leftLimit = std::min(leftLimit, records->leftLimit);
  if (borrowed) {
    borrowed->transfer = nullptr;
    borrowed->release();
  }
  std::string_view reason = trimmed({text, sizeof text});
  if (reason.empty())
    reason = "A procedure for defined I/O has failed";
  return int(status) == 0 ||
         fail(int(status), "%.*s", int(reason.size()), reason.data());
}
