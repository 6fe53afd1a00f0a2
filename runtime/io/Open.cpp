//===- Open.cpp - The OPEN statement --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Unit.h"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

using namespace spruce::io;

/// The numbers of closed standard streams would be taken for those streams.
static int avoidStandardNumbers(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

static bool connectScratch(Statement &statement, Unit &unit, Action action) {
  const char *folder = std::getenv("TMPDIR");
  Buffer<char> name;
  name.append(folder && access(folder, W_OK) == 0 ? folder : "/tmp");
  name.append("/spruce-scratch-XXXXXX");
  name.push('\0');
  int descriptor = avoidStandardNumbers(mkostemp(name.data(), O_CLOEXEC));
  if (descriptor < 0)
    return statement.fail(errno, "Cannot open a scratch file '%s': %s",
                          name.data(), std::strerror(errno));
  unlink(name.data());
  unit.connect(descriptor, "", action);
  return unit.isScratch = true;
}

static int openFile(const char *path, Status status, Action action) {
  int flags = action == Action::Read    ? O_RDONLY
              : action == Action::Write ? O_WRONLY
                                        : O_RDWR;
  if (status == Status::New)
    flags |= O_CREAT | O_EXCL;
  else if (status == Status::Replace)
    flags |= O_CREAT | O_TRUNC;
  else if (status == Status::Unknown && action != Action::Read)
    flags |= O_CREAT;
  // BACKSPACE must read a file even if the program only writes it.
  struct stat existing;
  if (action == Action::Write &&
      (stat(path, &existing) != 0 || S_ISREG(existing.st_mode)))
    if (int both = open(path, (flags & ~O_ACCMODE) | O_RDWR | O_CLOEXEC, 0666);
        both >= 0)
      return both;
  return open(path, flags | O_CLOEXEC, 0666);
}

/// Without ACTION=, the unit gets as much access as the file allows.
static bool connectFile(Statement &statement, Unit &unit, const char *path,
                        Status status, std::optional<Action> wanted) {
  char defaultName[32];
  if (!path) {
    std::snprintf(defaultName, sizeof defaultName, "fort.%d", unit.number);
    path = defaultName;
  }
  Action action = wanted.value_or(Action::ReadWrite);
  int descriptor = openFile(path, status, action), error = errno;
  for (Action lesser : {Action::Read, Action::Write})
    if (descriptor < 0 && !wanted &&
        (error == EACCES || error == EPERM || error == EROFS ||
         error == ETXTBSY))
      descriptor = openFile(path, status, action = lesser);
  descriptor = avoidStandardNumbers(descriptor);
  struct stat opened;
  if (descriptor >= 0 && fstat(descriptor, &opened) == 0 &&
      S_ISDIR(opened.st_mode)) {
    close(std::exchange(descriptor, -1));
    error = EISDIR;
  }
  if (descriptor < 0)
    return statement.fail(error, "Cannot open file '%s': %s", path,
                          std::strerror(error));
  unit.connect(descriptor, path, action);
  return true;
}

bool spruce::io::connectByDefault(Statement &statement, Unit &unit) {
  if (unit.number < 0)
    return statement.fail(Iostat::IostatBadUnitNumber,
                          "Unit %d is negative and not connected", unit.number);
  return connectFile(statement, unit, nullptr, Status::Unknown, std::nullopt);
}

void Open::setFile(std::string_view name) {
  path.append(trimmed(name));
  path.push('\0');
}

bool Open::checkSpecifiers() {
  auto refuse = [&](const char *why) {
    return fail(Iostat::IostatErrorInKeyword, "%s in OPEN statement", why);
  };
  if (given.access == Access::Append) {
    if (given.position.value_or(Position::Append) != Position::Append)
      return refuse("Conflicting ACCESS= and POSITION=");
    given.access = Access::Sequential;
    given.position = Position::Append;
  }
  if (given.form == Form::Binary) {
    given.form = Form::Unformatted;
    given.access = given.access.value_or(Access::Stream);
  }
  if (given.status == Status::Keep || given.status == Status::Delete)
    return refuse("Invalid STATUS=");
  if (given.status == Status::Scratch && !path.empty())
    return refuse("FILE= conflicts with STATUS='SCRATCH'");
  if (!number && given.status != Status::Scratch && path.empty())
    return refuse("NEWUNIT= needs FILE= or STATUS='SCRATCH'");
  if (given.access == Access::Direct && given.position)
    return refuse("POSITION= conflicts with ACCESS='DIRECT'");
  // gfortran takes RECL= for a stream, and ignores it.
  if (given.access == Access::Stream)
    given.recl.reset();
  if (given.recl && *given.recl <= 0)
    return fail(Iostat::IostatOpenBadRecl,
                "RECL=%jd is not positive in OPEN statement",
                intmax_t(*given.recl));
  return true;
}

bool Open::checkModes(Form form) {
  return form == Form::Formatted ||
         !(given.blank || given.decimal || given.delim || given.encoding ||
           given.pad || given.round || given.sign) ||
         fail(Iostat::IostatErrorInKeyword,
              "A specifier for formatted files conflicts with "
              "FORM='UNFORMATTED' in OPEN statement");
}

bool Open::namesFileOf(const Unit &unit) const {
  struct stat named;
  if (path.empty())
    return given.status != Status::Scratch || unit.isScratch;
  return stat(path.data(), &named) == 0 && unit.file.isSameFile(named) &&
         !unit.file.isStandard();
}

static void moveTo(Unit &unit, Position position) {
  if (position == Position::AsIs)
    return;
  unit.records.leave();
  unit.noteMove();
  unit.openedAt = position;
  // Other processes may append too, so their records must not be cut off.
  unit.isAtEnd = position == Position::Append;
  if (unit.file.isRegular() && !unit.file.isStandard())
    unit.file.seek(position == Position::Rewind ? 0 : unit.file.getSize());
}

void Open::connect(Unit &unit) {
  Access access = given.access.value_or(Access::Sequential);
  Form form = given.form.value_or(
      access == Access::Sequential ? Form::Formatted : Form::Unformatted);
  if (access == Access::Direct && !given.recl)
    fail(Iostat::IostatOpenBadRecl,
         "ACCESS='DIRECT' needs RECL= in OPEN statement");
  if (!checkModes(form) || !isOk())
    return;
  if (unit.isConnected)
    unit.disconnect(*this, /*deletesFile=*/false);
  // What another unit has written to the file must be there to read.
  struct stat named;
  if (!path.empty() && stat(path.data(), &named) == 0)
    if (Unit *other = Unit::find(named); other && other->tryLock()) {
      other->file.flush();
      other->unlock();
    }
  Status status = given.status.value_or(Status::Unknown);
  if (!(status == Status::Scratch
            ? connectScratch(*this, unit,
                             given.action.value_or(Action::ReadWrite))
            : connectFile(*this, unit, path.empty() ? nullptr : path.data(),
                          status, given.action)))
    return;
  unit.access = access;
  unit.form = form;
  unit.isFormSettled = true;
  unit.recordLength = given.recl;
  unit.isAsynchronous = given.asynchronous == Answer::Yes;
  unit.encoding = given.encoding.value_or(unit.encoding);
  if (given.convert.value_or(Convert::Unknown) != Convert::Unknown)
    unit.setConvert(*given.convert);
  unit.modes.update(given);
  moveTo(unit, given.position.value_or(Position::AsIs));
}

void Open::reconnect(Unit &unit) {
  // An OPEN of a standard stream may make it a stream of bytes, for example.
  if (unit.file.isStandard() && given.access != Access::Direct) {
    unit.isFormSettled |= given.form.has_value();
    unit.access = given.access.value_or(unit.access);
    unit.form = given.form.value_or(unit.form);
    unit.recordLength = given.recl ? given.recl : unit.recordLength;
  }
  const char *changed =
      given.access.value_or(unit.access) != unit.access   ? "ACCESS"
      : given.action.value_or(unit.action) != unit.action ? "ACTION"
      : given.form.value_or(unit.form) != unit.form       ? "FORM"
      : given.recl && given.recl != unit.recordLength     ? "RECL"
      : given.status == Status::New || given.status == Status::Replace
          ? "STATUS"
          : nullptr;
  if (changed)
    fail(Iostat::IostatErrorInKeyword,
         "Cannot change %s= of connected unit %d in OPEN statement", changed,
         unit.number);
  if (!isOk() || !checkModes(unit.form))
    return;
  unit.encoding = given.encoding.value_or(unit.encoding);
  unit.modes.update(given);
  if (given.position.value_or(Position::AsIs) != Position::AsIs) {
    unit.endPartialRecord(*this);
    moveTo(unit, *given.position);
  }
}

void Open::run() {
  if (!isOk() || !checkSpecifiers())
    return;
  Unit &unit = number ? Unit::get(*number) : Unit::takeNew();
  if (!holdIdle(unit))
    return;
  if (number && *number < 0 && !unit.isConnected) {
    fail(Iostat::IostatBadUnitNumber, "Bad unit number %d in OPEN statement",
         *number);
    return;
  }
  if (unit.isConnected && namesFileOf(unit))
    reconnect(unit);
  else
    connect(unit);
  if (unit.isConnected)
    number = unit.number;
  else
    unit.release();
}
