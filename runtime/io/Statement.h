//===- Statement.h - An I/O statement and its conditions ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compiled code begins a statement, gives it its specifiers one by one, then
// its items, and ends it. Only after the beginning does it say which conditions
// it handles. So a statement does nothing until it is given an item or asked
// for a result.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_STATEMENT_H
#define SPRUCE_RUNTIME_IO_STATEMENT_H

#include "Buffer.h"
#include "Specifiers.h"
#include "flang/Runtime/iostat-consts.h"

namespace spruce::io {

using Iostat = Fortran::runtime::io::Iostat;
class Unit;

struct Source {
  const char *file;
  int line;
};

/// Flushes all units, prints the message and aborts.
[[noreturn]] void die(Source source, const char *message);

class Statement {
public:
  explicit Statement(Source source) : source(source) {}
  virtual ~Statement();
  static void operator delete(void *memory) { std::free(memory); }

  Specifiers given;
  bool handlesError = false, handlesEnd = false, handlesEor = false;

  /// Notes the statement's first condition, and returns false. A condition that
  /// the program does not handle ends it.
  [[gnu::format(printf, 3, 4), gnu::cold]] bool fail(int iostat,
                                                     const char *format, ...);
  bool failAtEndOfFile();
  /// Fails if the unit's file has met an error of the system.
  bool checkFile(Unit &unit);
  bool isOk() const { return iostat == 0; }
  int getIostat() const { return iostat; }
  std::string_view getMessage() const { return message.text(); }

  /// Does whatever remains to be done, once.
  void complete() {
    if (!std::exchange(completed, true))
      run();
  }
  /// Completes and frees the statement, and returns its IOSTAT.
  int end();

  /// Sets a specifier from its keyword.
  template <typename Enum>
  bool choose(const char *specifier, std::string_view text,
              std::optional<Enum> &value) {
    text = trimmed(text);
    const auto &names = Keywords<Enum>::names;
    for (size_t i = 0; i < std::size(names); ++i)
      if (equalIgnoringCase(text, names[i]))
        return value = Enum(i), isOk();
    return fail(Iostat::IostatErrorInKeyword, "Invalid %s='%.*s'", specifier,
                int(text.size()), text.data());
  }

protected:
  virtual void run() {}
  /// Keeps other threads from a unit until the statement ends.
  Unit &hold(Unit &unit);
  /// Holds a unit that the statement will change. Fails if another statement is
  /// transferring data on it.
  bool holdIdle(Unit &unit);

private:
  Source source;
  int iostat = 0;
  bool completed = false;
  Unit *held = nullptr;
  Buffer<char, 1> message;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_STATEMENT_H
