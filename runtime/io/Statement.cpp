//===- Statement.cpp - An I/O statement and its conditions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Statement.h"
#include "Unit.h"

#include <cstdarg>
#include <cstdio>

using namespace spruce::io;

void spruce::io::die(Source source, const char *message) {
  flushAllUnits();
  std::fputs("\nfatal Fortran runtime error", stderr);
  if (source.file)
    std::fprintf(stderr, "(%s:%d)", source.file, source.line);
  std::fprintf(stderr, ": %s\n", message);
  std::abort();
}

void *spruce::io::reallocate(void *memory, size_t bytes) {
  memory = std::realloc(memory, bytes);
  if (!memory)
    die({}, "Out of memory in an I/O statement");
  return memory;
}

bool Statement::fail(int condition, const char *format, ...) {
  if (!isOk())
    return false;
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (!(condition == Iostat::IostatEnd   ? handlesEnd
        : condition == Iostat::IostatEor ? handlesEor
                                         : handlesError))
    die(source, text);
  iostat = condition;
  message.append(text);
  return false;
}

bool Statement::failAtEndOfFile() {
  return fail(Iostat::IostatEnd, "End of file during input");
}

bool Statement::checkFile(Unit &unit) {
  int error = unit.file.takeError();
  return error == 0 ||
         fail(error, "%s on unit %d", std::strerror(error), unit.number);
}

Unit &Statement::hold(Unit &unit) {
  if (held)
    held->unlock();
  unit.lock();
  held = &unit;
  return unit;
}

bool Statement::holdIdle(Unit &unit) {
  return !hold(unit).transfer ||
         fail(Iostat::IostatBadOpOnChildUnit,
              "Recursive I/O: unit %d is in use by another statement",
              unit.number);
}

Statement::~Statement() {
  if (held)
    held->unlock();
}

int Statement::end() {
  complete();
  int result = iostat;
  delete this;
  return result;
}
