//===- ModuleFile.cpp - Comments in Flang's module files ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The checksum is 64-bit FNV-1a: for each character, sum = (sum ^ c) * prime.
//
// An ASCII character changes the sum by an amount that depends only on its low
// seven bits. While those are zero, a word `w` therefore turns `sum` into
// `sum * prime^size(w) + extend(0, w)`. Carries only move up, so the distance
// to a wanted sum can be cleared one digit at a time, from the lowest, by words
// whose own sums have no lower digits. Two words of one digit make a word for
// the next in the same way.
//
//===----------------------------------------------------------------------===//

#include "spruce/Flang/Conventions/ModuleFile.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"
#include <array>
#include <vector>

using namespace spruce;
using llvm::StringRef;

static constexpr uint64_t emptySum = 0xcbf29ce484222325, prime = 0x100000001b3;
static constexpr unsigned asciiBits = 7, digitBits = 10, digitCount = 6;
static constexpr StringRef alphabet =
    "0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`"
    "abcdefghijklmnopqrstuvwxyz";

static uint64_t extend(uint64_t sum, StringRef text) {
  for (unsigned char c : text)
    sum = (sum ^ c) * prime;
  return sum;
}

/// The sum that `text` extends to `sum`.
static uint64_t retract(uint64_t sum, StringRef text) {
  static const uint64_t inverse =
      llvm::APInt(64, prime).multiplicativeInverse().getZExtValue();
  for (unsigned char c : llvm::reverse(text))
    sum = (sum * inverse) ^ c;
  return sum;
}

/// The character that clears the low bits of `sum`, if it is in the alphabet.
static std::optional<char> getClearing(uint64_t sum) {
  char low = sum % (1 << asciiBits);
  return alphabet.contains(low) ? std::optional(low) : std::nullopt;
}

namespace {
/// Words of one length whose sums have no bits below some digit.
class DigitTable {
public:
  DigitTable(unsigned digit, llvm::ArrayRef<std::string> all)
      : shift(asciiBits + digit * digitBits), length(all.front().size()),
        factor(extend(1 << asciiBits, std::string(length, 0)) >> asciiBits) {
    for (const std::string &word : all)
      words[getDigit(extend(0, word))] = word;
  }

  /// Adds to `text` the word that clears this digit of `sum`, if there is one.
  bool clear(uint64_t &sum, std::string &text) const {
    const std::string &word = words[getDigit(-sum * factor)];
    sum = extend(sum, word);
    text += word;
    return !word.empty();
  }

  size_t getLength() const { return length; }

private:
  size_t getDigit(uint64_t sum) const { return (sum >> shift) % words.size(); }

  unsigned shift;
  size_t length;
  /// prime^length, but for the top bits, which no multiple of 128 keeps.
  uint64_t factor;
  std::array<std::string, 1 << digitBits> words;
};
} // namespace

static std::vector<DigitTable> makeDigitTables() {
  std::vector<std::string> words;
  for (char first : alphabet)
    for (char second : alphabet)
      if (auto last = getClearing(extend(0, std::string{first, second})))
        words.push_back({first, second, *last});
  std::vector<DigitTable> tables;
  while (tables.size() < digitCount) {
    const DigitTable &table = tables.emplace_back(tables.size(), words);
    std::vector<std::string> longer;
    for (std::string &word : words)
      if (uint64_t sum = extend(0, word); table.clear(sum, word))
        longer.push_back(std::move(word));
    words = std::move(longer);
  }
  return tables;
}

/// The end of a line, which extends the sum `from` to `to`.
static std::optional<std::string> findPadding(uint64_t from, uint64_t to) {
  static const std::vector<DigitTable> tables = makeDigitTables();
  size_t length = 0;
  for (const DigitTable &table : tables)
    length += table.getLength();
  // Two characters at each end bring the low bits to zero. A table has gaps, so
  // a few choices may fail.
  for (char last : alphabet) {
    std::string end = {last, '\n'};
    std::optional<char> lastButOne =
        getClearing(retract(to, std::string(1, 0) + end));
    if (!lastButOne)
      continue;
    end.insert(end.begin(), *lastButOne);
    uint64_t goal = retract(to, std::string(length, 0) + end);
    for (char first : alphabet) {
      std::string text = {first};
      std::optional<char> second = getClearing(extend(from, text));
      if (!second)
        continue;
      text += *second;
      uint64_t distance = extend(from, text) - goal;
      if (llvm::all_of(tables, [&](const DigitTable &table) {
            return table.clear(distance, text);
          }))
        return text + end;
    }
  }
  return std::nullopt;
}

/// Takes the first line off the text of a module file, and returns its sum.
static std::optional<uint64_t> takeChecksum(StringRef &text) {
  uint64_t sum = 0;
  text.consume_front("\xef\xbb\xbf");
  if (!text.consume_front("!mod$ v1 sum:") || text.consumeInteger(16, sum) ||
      !text.consume_front("\n"))
    return std::nullopt;
  return sum;
}

std::pair<StringRef, StringRef> flang::splitModuleFile(StringRef text) {
  // What was appended may be damaged, so only the sum tells where it starts.
  StringRef rest = text;
  std::optional<uint64_t> wanted = takeChecksum(rest);
  for (uint64_t sum = emptySum; wanted && !rest.empty();) {
    StringRef line = rest.take_front(rest.split('\n').first.size() + 1);
    sum = extend(sum, line);
    rest = rest.drop_front(line.size());
    if (sum == *wanted)
      return {text.drop_back(rest.size()), rest};
  }
  return {text, ""};
}

std::optional<std::string> flang::appendToModuleFile(StringRef interface,
                                                     StringRef comments) {
  StringRef rest = interface;
  std::optional<uint64_t> sum = takeChecksum(rest);
  std::optional<std::string> padding =
      sum ? findPadding(extend(*sum, comments), *sum) : std::nullopt;
  if (!padding)
    return std::nullopt;
  return (interface + comments + *padding).str();
}
