//===- Inquire.cpp - The INQUIRE statement --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Unit.h"
#include "flang/Runtime/io-api.h"

#include <unistd.h>

using namespace spruce::io;

static constexpr uint64_t key(const char *keyword) {
  return Fortran::runtime::io::HashInquiryKeyword(keyword);
}

static std::string_view answer(bool yes) { return yes ? "YES" : "NO"; }

Inquire::Inquire(std::string_view file, Source source) : Statement(source) {
  path.append(trimmed(file));
  path.push('\0');
}

void Inquire::run() {
  struct stat named;
  Unit *found = number                           ? Unit::find(*number)
                : stat(path.data(), &named) == 0 ? Unit::find(named)
                                                 : nullptr;
  if (!found)
    return;
  hold(*found);
  if (!found->isConnected && found->transfer)
    fail(Iostat::IostatInquireInternalUnit,
         "INQUIRE of a unit that stands for an internal file");
  if (found->isConnected && (number || found->file.isSameFile(named)))
    unit = found;
}

std::string_view Inquire::getUnconnectedText(uint64_t specifier) {
  auto permits = [&](int mode) {
    return number || access(path.data(), F_OK) != 0
               ? "UNKNOWN"
               : answer(access(path.data(), mode) == 0);
  };
  switch (specifier) {
  case key("READ"):
    return permits(R_OK);
  case key("WRITE"):
    return permits(W_OK);
  case key("READWRITE"):
    return permits(R_OK | W_OK);
  case key("CONVERT"):
  case key("DIRECT"):
  case key("ENCODING"):
  case key("FORMATTED"):
  case key("SEQUENTIAL"):
  case key("STREAM"):
  case key("UNFORMATTED"):
    return "UNKNOWN";
  default:
    return "UNDEFINED";
  }
}

std::string_view Inquire::getMode(uint64_t specifier) {
  if (unit->form != Form::Formatted)
    return "UNDEFINED";
  const Modes &modes = unit->modes;
  switch (specifier) {
  case key("BLANK"):
    return getKeyword(modes.blank);
  case key("CARRIAGECONTROL"):
    return getKeyword(CarriageControl::List);
  case key("DECIMAL"):
    return getKeyword(modes.decimal);
  case key("DELIM"):
    return getKeyword(modes.delim.value_or(Delim::None));
  case key("ENCODING"):
    return unit->encoding == Encoding::UTF8 ? "UTF-8" : "UNKNOWN";
  case key("PAD"):
    return getKeyword(modes.pad);
  case key("ROUND"):
    return getKeyword(modes.round);
  case key("SIGN"):
    return getKeyword(modes.sign);
  default:
    return "UNDEFINED";
  }
}

Position Inquire::getPosition() {
  if (unit->openedAt)
    return *unit->openedAt;
  int64_t position = unit->getFilePosition();
  if (position == 0)
    return Position::Rewind;
  return position == unit->file.getSize() ? Position::Append : Position::AsIs;
}

std::optional<std::string_view> Inquire::getText(uint64_t specifier) {
  complete();
  if (specifier == key("NAME")) {
    if (unit && !unit->path.empty())
      return unit->path.data();
    return number ? std::nullopt : std::optional<std::string_view>(path.data());
  }
  if (!unit)
    return getUnconnectedText(specifier);
  switch (specifier) {
  case key("ACCESS"):
    return getKeyword(unit->access);
  case key("ACTION"):
    return getKeyword(unit->action);
  case key("ASYNCHRONOUS"):
    return answer(unit->isAsynchronous);
  case key("CONVERT"):
    return getKeyword(unit->swapsBytes ? Convert::Big : Convert::Little);
  case key("DIRECT"):
    return answer(unit->access == Access::Direct);
  case key("FORM"):
    return getKeyword(unit->form);
  case key("FORMATTED"):
    return answer(unit->form == Form::Formatted);
  case key("POSITION"):
    return unit->access == Access::Direct ? "UNDEFINED"
                                          : getKeyword(getPosition());
  case key("READ"):
    return answer(unit->action != Action::Write);
  case key("READWRITE"):
    return answer(unit->action == Action::ReadWrite);
  case key("SEQUENTIAL"):
    return answer(unit->access == Access::Sequential);
  case key("STREAM"):
    return answer(unit->access == Access::Stream);
  case key("UNFORMATTED"):
    return answer(unit->form == Form::Unformatted);
  case key("WRITE"):
    return answer(unit->action != Action::Read);
  default:
    return getMode(specifier);
  }
}

bool Inquire::getLogical(uint64_t specifier) {
  complete();
  switch (specifier) {
  case key("EXIST"):
    return unit || (number ? *number >= 0 : access(path.data(), F_OK) == 0);
  case key("NAMED"):
    return !number || (unit && !unit->path.empty());
  case key("OPENED"):
    return unit;
  default:
    return false;
  }
}

int64_t Inquire::getInteger(uint64_t specifier) {
  complete();
  struct stat named;
  switch (specifier) {
  case key("NEXTREC"):
    return unit && unit->access == Access::Direct ? unit->nextRecord : 0;
  case key("NUMBER"):
    return unit ? unit->number : -1;
  case key("POS"):
    return unit ? unit->getFilePosition() + 1 : -1;
  case key("RECL"):
    if (!unit)
      return -1;
    return unit->access == Access::Stream
               ? -2
               : unit->recordLength.value_or(INT32_MAX);
  case key("SIZE"):
    if (unit) {
      unit->file.flush();
      return unit->file.getSize();
    }
    return !number && stat(path.data(), &named) == 0 ? named.st_size : -1;
  default:
    return -1;
  }
}
