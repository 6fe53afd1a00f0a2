//===- Commands.cpp - CLOSE, FLUSH, WAIT and file positioning -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Unformatted.h"
#include "Unit.h"

#include <cstdio>

using namespace spruce::io;

void Command::close(Unit &unit) {
  if (given.status == Status::Keep && unit.isScratch) {
    fail(Iostat::IostatErrorInKeyword, "Cannot KEEP a scratch file");
    return;
  }
  unit.disconnect(*this, given.status == Status::Delete);
  unit.release();
}

void Command::backspace(Unit &unit) {
  if (unit.access == Access::Direct ||
      (unit.access == Access::Stream && unit.form == Form::Unformatted)) {
    fail(Iostat::IostatBackspaceNonSequential,
         "Cannot BACKSPACE unit %d, which is direct or an unformatted stream",
         number);
    return;
  }
  if (unit.records.isPartlyWritten())
    unit.records.advance(*this);
  bool wasAfterEndfile = unit.isAfterEndfile;
  unit.noteMove();
  if (wasAfterEndfile)
    return;
  if (unit.form == Form::Formatted)
    unit.records.backspace();
  else
    backspaceUnformatted(*this, unit);
}

void Command::endfile(Unit &unit) {
  if (unit.access == Access::Direct)
    fail(Iostat::IostatEndfileDirect, "Cannot ENDFILE direct-access unit %d",
         number);
  else if (unit.action == Action::Read)
    fail(Iostat::IostatEndfileUnwritable, "Cannot ENDFILE read-only unit %d",
         number);
  if (!isOk())
    return;
  if (unit.records.isLoaded() && unit.access == Access::Sequential) {
    unit.records.turnToOutput();
    unit.records.commit();
  }
  unit.endPartialRecord(*this);
  unit.records.leave();
  unit.file.truncate();
  unit.file.flush();
  unit.noteMove();
  unit.isAfterEndfile = unit.access == Access::Sequential;
}

void Command::rewind(Unit &unit) {
  if (unit.access == Access::Direct) {
    fail(Iostat::IostatRewindNonSequential,
         "Cannot REWIND direct-access unit %d", number);
    return;
  }
  unit.endPartialRecord(*this);
  unit.records.leave();
  unit.noteMove();
  // Output to a pipe or a terminal just goes on.
  if (unit.file.isSeekable() || unit.action != Action::Write)
    unit.file.seek(0);
  unit.file.refresh();
}

void Command::runUnconnected() {
  if (kind == Backspace)
    fail(Iostat::IostatBadBackspaceUnit,
         "Cannot BACKSPACE unit %d, which is not connected", number);
  else if (kind == Wait && asynchronousId != 0)
    fail(Iostat::IostatBadWaitUnit,
         "Cannot WAIT for unit %d, which is not connected", number);
  else if (kind == Flush && (number < 0 || handlesError))
    fail(Iostat::IostatBadFlushUnit,
         "Cannot FLUSH unit %d, which is not connected", number);
  else if (kind == Rewind && number < 0)
    fail(Iostat::IostatBadUnitNumber, "Bad unit number %d", number);
}

void Command::run() {
  if (given.status && given.status != Status::Keep &&
      given.status != Status::Delete)
    fail(Iostat::IostatErrorInKeyword, "Invalid STATUS= in CLOSE statement");
  Unit *unit = kind == Endfile ? &Unit::get(number) : Unit::find(number);
  if (!unit)
    return runUnconnected();
  if (kind == Flush || kind == Wait)
    hold(*unit);
  else
    holdIdle(*unit);
  if (kind == Endfile && isOk() && !unit->isConnected)
    connectByDefault(*this, *unit);
  if (!isOk() || (!unit->isConnected && unit->transfer))
    return;
  if (!unit->isConnected)
    return runUnconnected();
  switch (kind) {
  case Backspace:
    backspace(*unit);
    break;
  case Close:
    return close(*unit);
  case Endfile:
    endfile(*unit);
    break;
  case Flush:
    unit->file.refresh();
    break;
  case Rewind:
    rewind(*unit);
    break;
  case Wait:
    if (asynchronousId != 0 && asynchronousId != onlyAsynchronousId)
      fail(Iostat::IostatBadWaitId, "Bad ID= in WAIT statement");
    break;
  }
  checkFile(*unit);
}

bool spruce::io::seekUnit(Unit &unit, int64_t offset, int whence) {
  int64_t origin = whence == SEEK_SET   ? 0
                   : whence == SEEK_CUR ? unit.getFilePosition()
                   : whence == SEEK_END ? unit.file.getSize()
                                        : -1;
  if (origin < 0 || origin + offset < 0)
    return false;
  unit.records.leave();
  unit.noteMove();
  unit.file.seek(origin + offset);
  return unit.file.takeError() == 0;
}
