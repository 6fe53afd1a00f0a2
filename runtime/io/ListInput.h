//===- ListInput.h - List-directed and namelist input ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_LISTINPUT_H
#define SPRUCE_RUNTIME_IO_LISTINPUT_H

#include "Transfer.h"

namespace spruce::io {

class ListInput final : public Transfer {
public:
  ListInput(Target target, Source source)
      : Transfer(Kind::ListDirected, /*isInput=*/true, target, source) {}

  bool readNamelist(const NamelistGroup &group);

private:
  // ListInput.cpp

  void begin() override;
  bool transferScalar(const Scalar &variable) override;
  bool transferRun(const Type &type, char *address, size_t count,
                   ptrdiff_t stride) override;
  bool transferDefined(const Scalar &element,
                       const DefinedProcedure &procedure) override;

  /// Moves to the next character but blanks, comments and ends of records.
  /// Returns false at the end of the file.
  bool skipSpace();
  bool accept(char c);
  bool endsValue(int c) const;
  /// Moves to where the next value, or null value, starts. Returns false if the
  /// values are at an end.
  bool findValue();
  bool scanRepeatCount();
  bool scanValue(const Type &type);
  void scanWord(const Type &type, char terminator = ' ');
  bool scanQuoted(const Type &type);
  bool scanPair(const Type &type);
  void keep(size_t count, const Type &type);
  bool storeString(const Scalar &variable);
  bool store(const Scalar &variable);

  // NamelistInput.cpp

  /// An object of the group, or a part of one.
  struct Designator;
  bool isAtName() const;
  /// Whether the last value turns out to be the name of an object.
  bool wasName();
  bool failInNamelist(const char *why);
  std::string_view scanName();
  bool findGroup();
  void skipOtherGroup();
  bool parseBound(std::optional<int64_t> &bound);
  bool parseSubscripts(Designator &designator, Item &part);
  bool parseSubstring(Item &part);
  bool selectComponent(Designator &designator, Item &part);
  bool parseDesignator(Designator &designator);
  bool readObject();

  /// The last value, which a repeat count may give to more items.
  enum class Shape { Null, Word, Quoted, Pair } shape = Shape::Null;
  Buffer<char> text;
  /// The same characters, if they were read for a wide string.
  Buffer<char32_t, 1> codes;
  /// Where the imaginary part of a pair starts.
  size_t middle = 0;
  uint64_t repeats = 0;
  bool followsValue = false, isAtEnd = false, hasReadName = false;

  const NamelistGroup *group = nullptr;
  /// What is being read, for messages.
  Buffer<char, 32> objectName;
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_LISTINPUT_H
