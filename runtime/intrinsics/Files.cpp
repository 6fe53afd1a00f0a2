//===- Files.cpp - gfortran's intrinsics for files and units --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../io/Commands.h"
#include "../io/Unit.h"
#include "Argument.h"
#include "flang/Runtime/magic-numbers.h"

#include <cstdio>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace spruce::intrinsics;
using namespace spruce::io;

SPRUCE_INTRINSIC(access)(Argument name, Argument mode, Argument result) {
  int wanted = F_OK;
  for (char letter : mode.getText()) {
    size_t place = std::string_view("XWR ").find(toUpper(letter));
    if (place == std::string_view::npos)
      return result.set(-1);
    constexpr int bits[] = {X_OK, W_OK, R_OK, F_OK};
    wanted |= bits[place];
  }
  result.setStatus(access(Path(name), wanted));
}

/// MODE has the syntax of the chmod utility, so that runs, without a shell.
SPRUCE_INTRINSIC(chmod)(Argument name, Argument mode, Argument status) {
  Path file(name), change(mode);
  const char *words[] = {"chmod", "-f", "--", change, file, nullptr};
  pid_t child;
  int ending = posix_spawnp(&child, words[0], nullptr, nullptr,
                            const_cast<char **>(words), environ);
  if (ending == 0)
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
      ;
  status.set(ending != 0);
}

SPRUCE_INTRINSIC(link)(Argument target, Argument name, Argument status) {
  status.setStatus(link(Path(target), Path(name)));
}

SPRUCE_INTRINSIC(symlnk)(Argument target, Argument name, Argument status) {
  status.setStatus(symlink(Path(target), Path(name)));
}

SPRUCE_INTRINSIC(umask)(Argument mask, Argument old) {
  old.set(umask(mask.get()));
}

static void describeFile(int returned, const struct stat &file, Argument values,
                         Argument status) {
  status.setStatus(returned);
  if (returned == 0)
    values.setAll({int64_t(file.st_dev), int64_t(file.st_ino), file.st_mode,
                   int64_t(file.st_nlink), file.st_uid, file.st_gid,
                   int64_t(file.st_rdev), file.st_size, file.st_atime,
                   file.st_mtime, file.st_ctime, file.st_blksize,
                   file.st_blocks});
}

SPRUCE_INTRINSIC(stat)(Argument name, Argument values, Argument status) {
  struct stat file;
  describeFile(stat(Path(name), &file), file, values, status);
}

SPRUCE_INTRINSIC(lstat)(Argument name, Argument values, Argument status) {
  struct stat file;
  describeFile(lstat(Path(name), &file), file, values, status);
}

static int getDescriptor(Argument number) {
  return withUnit(number.get(), -1, [](Unit &unit) {
    unit.file.flush();
    return unit.file.getDescriptor();
  });
}

SPRUCE_INTRINSIC(fstat)(Argument unit, Argument values, Argument status) {
  struct stat file;
  describeFile(fstat(getDescriptor(unit), &file), file, values, status);
}

SPRUCE_INTRINSIC(fnum)(Argument unit, Argument result) {
  result.set(getDescriptor(unit));
}

SPRUCE_INTRINSIC(isatty)(Argument unit, Argument result) {
  result.set(isatty(getDescriptor(unit)));
}

SPRUCE_INTRINSIC(ttynam)(Argument unit, Argument name) {
  char terminal[256];
  bool isFound = ttyname_r(getDescriptor(unit), terminal, sizeof terminal) == 0;
  name.setText(isFound ? terminal : "");
}

/// Runs `use` on a unit's file, at the byte that formatted I/O has reached.
template <typename Use>
static int64_t withBytes(int number, Use use) {
  return withUnit(number, -1, [&](Unit &unit) {
    if (unit.transfer)
      return -1;
    unit.records.leave();
    unit.noteMove();
    int status = use(unit);
    return unit.file.takeError() == 0 ? status : -1;
  });
}

static void getByte(int number, Argument byte, Argument status) {
  byte.setText("");
  flushStandardOutput();
  status.set(withBytes(number, [&](Unit &unit) {
    char found;
    if (unit.file.read(&found, 1) == 0)
      return -1;
    byte.setText({&found, 1});
    return 0;
  }));
}

static void putByte(int number, Argument byte, Argument status) {
  status.set(withBytes(number, [&](Unit &unit) {
    if (unit.action == Action::Read || byte.getText().empty())
      return -1;
    unit.file.write(byte.getText().data(), 1);
    if (unit.flushesEachStatement)
      unit.file.flush();
    return 0;
  }));
}

SPRUCE_INTRINSIC(fgetc)(Argument unit, Argument byte, Argument status) {
  getByte(unit.get(), byte, status);
}
SPRUCE_INTRINSIC(fget)(Argument byte, Argument status) {
  getByte(FORTRAN_DEFAULT_INPUT_UNIT, byte, status);
}
SPRUCE_INTRINSIC(fputc)(Argument unit, Argument byte, Argument status) {
  putByte(unit.get(), byte, status);
}
SPRUCE_INTRINSIC(fput)(Argument byte, Argument status) {
  putByte(FORTRAN_DEFAULT_OUTPUT_UNIT, byte, status);
}
