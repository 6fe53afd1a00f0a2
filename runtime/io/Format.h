//===- Format.h - The interpreter of format specifications ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_FORMAT_H
#define SPRUCE_RUNTIME_IO_FORMAT_H

#include "Statement.h"

namespace spruce::io {

/// One item of a format. Numbers that it lacks are -1.
struct Edit {
  enum Code : char {
    // Data edit descriptors.
    A,
    B,
    D,
    DT,
    E,
    EN,
    ES,
    EX,
    F,
    G,
    I,
    L,
    O,
    Z,
    // The rest.
    Colon,
    Literal,
    Move,
    NoAdvance,
    Slash,
    Tab,
    End
  } code = End;
  /// Also the distance of a Move, the column of a Tab, and the count of a
  /// Slash.
  int width = -1;
  int digits = -1, exponentDigits = -1;
  /// A Literal without its quotes, or what follows DT.
  std::string_view text = {};
  char quote = 0;

  bool isForData() const { return code <= Z; }
  const char *getName() const;
};

class Format {
public:
  Format(Statement &statement, std::string_view text)
      : statement(statement), text(text) {}

  /// Finds the next item, and applies those before it that only change modes.
  /// Returns false after an error.
  bool next(Edit &edit, Modes &modes);
  /// Makes a data edit descriptor that was just found the next one again.
  void putBack() { ++repeats; }
  /// Starts again after the End.
  bool revert();
  /// Parses what follows DT: a type string and a list of values.
  bool parseDefined(Buffer<char> &type, Buffer<int, 8> &values);

private:
  struct Group {
    size_t start;
    /// Negative if unlimited.
    int repeats;
    /// The count of data edit descriptors when this pass began.
    size_t dataCount;
  };

  bool refuse(const char *why);
  /// The next character but blanks, in upper case; zero at the end.
  int peek();
  bool accept(char c);
  int parseNumber();
  bool parseQuoted(Edit &edit);
  bool parseData(Edit &edit, Edit::Code code, int count);
  bool parseMode(int letter, Modes &modes);
  bool parseItem(Edit &edit, int letter, int count);
  bool closeGroup();

  Statement &statement;
  std::string_view text;
  size_t at = 0;
  Buffer<Group, 8> groups;
  /// Where the format starts again when items remain at its end.
  size_t reversion = 0;
  size_t dataCount = 0;
  Edit repeated;
  int repeats = 0;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_FORMAT_H
