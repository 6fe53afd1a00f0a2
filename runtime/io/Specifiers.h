//===- Specifiers.h - The specifiers of I/O statements --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_SPECIFIERS_H
#define SPRUCE_RUNTIME_IO_SPECIFIERS_H

#include <cstdint>
#include <optional>
#include <string_view>

namespace spruce::io {

/// `Keywords<E>::names` spells the values of E, in order.
template <typename Enum>
struct Keywords;

#define SPRUCE_KEYWORDS(Enum, ...)                                             \
  template <>                                                                  \
  struct Keywords<Enum> {                                                      \
    static constexpr std::string_view names[] = {__VA_ARGS__};                 \
  }

enum class Answer : char { No, Yes };
SPRUCE_KEYWORDS(Answer, "NO", "YES");
enum class Access : char { Sequential, Direct, Stream, Append };
SPRUCE_KEYWORDS(Access, "SEQUENTIAL", "DIRECT", "STREAM", "APPEND");
enum class Action : char { Read, Write, ReadWrite };
SPRUCE_KEYWORDS(Action, "READ", "WRITE", "READWRITE");
enum class Blank : char { Null, Zero };
SPRUCE_KEYWORDS(Blank, "NULL", "ZERO");
enum class CarriageControl : char { List };
SPRUCE_KEYWORDS(CarriageControl, "LIST");
enum class Convert : char { Unknown, Native, Little, Big, Swap };
SPRUCE_KEYWORDS(Convert, "UNKNOWN", "NATIVE", "LITTLE_ENDIAN", "BIG_ENDIAN",
                "SWAP");
enum class DecimalMode : char { Point, Comma };
SPRUCE_KEYWORDS(DecimalMode, "POINT", "COMMA");
enum class Delim : char { None, Apostrophe, Quote };
SPRUCE_KEYWORDS(Delim, "NONE", "APOSTROPHE", "QUOTE");
enum class Encoding : char { Default, UTF8 };
SPRUCE_KEYWORDS(Encoding, "DEFAULT", "UTF-8");
enum class Form : char { Formatted, Unformatted, Binary };
SPRUCE_KEYWORDS(Form, "FORMATTED", "UNFORMATTED", "BINARY");
enum class Position : char { AsIs, Rewind, Append };
SPRUCE_KEYWORDS(Position, "ASIS", "REWIND", "APPEND");
enum class Round : char { Unspecified, Nearest, Up, Down, Zero, Compatible };
SPRUCE_KEYWORDS(Round, "PROCESSOR_DEFINED", "NEAREST", "UP", "DOWN", "ZERO",
                "COMPATIBLE");
enum class Sign : char { Unspecified, Plus, Suppress };
SPRUCE_KEYWORDS(Sign, "PROCESSOR_DEFINED", "PLUS", "SUPPRESS");
enum class Status : char { Unknown, Old, New, Scratch, Replace, Keep, Delete };
SPRUCE_KEYWORDS(Status, "UNKNOWN", "OLD", "NEW", "SCRATCH", "REPLACE", "KEEP",
                "DELETE");

#undef SPRUCE_KEYWORDS

template <typename Enum>
std::string_view getKeyword(Enum value) {
  return Keywords<Enum>::names[int(value)];
}

/// The specifiers that a statement has.
struct Specifiers {
  std::optional<Access> access;
  std::optional<Action> action;
  std::optional<Answer> advance, asynchronous, pad;
  std::optional<Blank> blank;
  std::optional<CarriageControl> carriageControl;
  std::optional<Convert> convert;
  std::optional<DecimalMode> decimal;
  std::optional<Delim> delim;
  std::optional<Encoding> encoding;
  std::optional<Form> form;
  std::optional<Position> position;
  std::optional<Round> round;
  std::optional<Sign> sign;
  std::optional<Status> status;
  std::optional<int64_t> pos, rec, recl;
};

/// The changeable modes of a connection or a statement.
struct Modes {
  Answer pad = Answer::Yes;
  Blank blank = Blank::Null;
  DecimalMode decimal = DecimalMode::Point;
  /// List-directed and namelist output differ in their default.
  std::optional<Delim> delim;
  Round round = Round::Unspecified;
  Sign sign = Sign::Unspecified;
  int scale = 0;

  void update(const Specifiers &given) {
    pad = given.pad.value_or(pad);
    blank = given.blank.value_or(blank);
    decimal = given.decimal.value_or(decimal);
    delim = given.delim ? given.delim : delim;
    round = given.round.value_or(round);
    sign = given.sign.value_or(sign);
  }
  char getPoint() const { return decimal == DecimalMode::Comma ? ',' : '.'; }
  char getSeparator() const {
    return decimal == DecimalMode::Comma ? ';' : ',';
  }
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_SPECIFIERS_H
