//===- Commands.h - Statements that transfer no data ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_COMMANDS_H
#define SPRUCE_RUNTIME_IO_COMMANDS_H

#include "Statement.h"

namespace spruce::io {

class Open final : public Statement {
public:
  /// Without a number, as for NEWUNIT=, the statement chooses one.
  Open(std::optional<int> number, Source source)
      : Statement(source), number(number) {}

  void setFile(std::string_view name);
  std::optional<int> getNumber() const { return number; }

private:
  void run() override;
  bool checkSpecifiers();
  bool checkModes(Form form);
  bool namesFileOf(const Unit &unit) const;
  void connect(Unit &unit);
  void reconnect(Unit &unit);

  std::optional<int> number;
  /// Ends in a NUL. Empty without FILE=.
  Buffer<char> path;
};

/// Connects a unit to `fort.N`, as its first use does without an OPEN.
bool connectByDefault(Statement &statement, Unit &unit);

/// Every transfer is complete when its statement ends, so all share one ID=.
constexpr int onlyAsynchronousId = 1;

/// A statement that names a unit and little else.
class Command final : public Statement {
public:
  enum Kind { Backspace, Close, Endfile, Flush, Rewind, Wait };

  Command(Kind kind, int number, Source source, int asynchronousId = 0)
      : Statement(source), kind(kind), number(number),
        asynchronousId(asynchronousId) {}

private:
  void run() override;
  void runUnconnected();
  void backspace(Unit &unit);
  void close(Unit &unit);
  void endfile(Unit &unit);
  void rewind(Unit &unit);

  Kind kind;
  int number, asynchronousId;
};

/// The extension FSEEK. Returns whether it succeeded.
bool seekUnit(Unit &unit, int64_t offset, int whence);

/// Specifiers are named by Flang's hash of their keywords.
class Inquire final : public Statement {
public:
  Inquire(int number, Source source) : Statement(source), number(number) {}
  Inquire(std::string_view file, Source source);

  /// Nothing if the variable must keep its value.
  std::optional<std::string_view> getText(uint64_t specifier);
  bool getLogical(uint64_t specifier);
  int64_t getInteger(uint64_t specifier);

private:
  void run() override;
  std::string_view getUnconnectedText(uint64_t specifier);
  std::string_view getMode(uint64_t specifier);
  Position getPosition();

  std::optional<int> number;
  Buffer<char> path;
  /// Null unless connected.
  Unit *unit = nullptr;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_COMMANDS_H
