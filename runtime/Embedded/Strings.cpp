//===- Strings.cpp - Trimming and comparing strings -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

extern "C" void *memmem(const void *, __SIZE_TYPE__, const void *,
                        __SIZE_TYPE__);

static constexpr unsigned long long blankWord = 0x2020202020202020;

extern "C" {

Word __spruce_len_trim(const unsigned char *text, Word length) {
  // Eight characters at a time; the last of them is the most significant.
  for (; length >= 8; length -= 8) {
    unsigned long long word;
    __builtin_memcpy(&word, text + length - 8, 8);
    if (word ^= blankWord)
      return length - __builtin_clzll(word) / 8;
  }
  while (length > 0 && text[length - 1] == ' ')
    --length;
  return length;
}

/// Negative, zero or positive, with the shorter string padded with blanks.
Word __spruce_compare(const unsigned char *a, Word aLength,
                      const unsigned char *b, Word bLength) {
  Word common = aLength < bLength ? aLength : bLength;
  // Most strings differ at once, and that needs no call.
  if (common > 0 && *a != *b)
    return *a - *b;
  if (int order = __builtin_memcmp(a, b, common))
    return order;
  const unsigned char *rest = (aLength < bLength ? b : a) + common;
  if (__spruce_len_trim(rest, aLength + bLength - 2 * common) == 0)
    return 0;
  while (*rest == ' ')
    ++rest;
  return aLength < bLength ? ' ' - *rest : *rest - ' ';
}
}

namespace {
/// The one-based place of the first, or last, character that is in `set` or,
/// for VERIFY, is not.
template <bool isWanted>
Word findCharacter(const unsigned char *text, Word length,
                   const unsigned char *set, Word setLength, bool back) {
  auto search = [&](auto isInSet) -> Word {
#pragma nounroll
    for (Word i = 0; i < length; ++i)
      if (Word at = back ? length - 1 - i : i; isInSet(text[at]) == isWanted)
        return at + 1;
    return 0;
  };
  if (setLength == 1)
    return search([&](unsigned char each) { return each == *set; });
  unsigned long long members[4] = {};
  for (Word i = 0; i < setLength; ++i)
    members[set[i] / 64] |= 1ULL << set[i] % 64;
  return search([&](unsigned char each) {
    return bool(members[each / 64] >> each % 64 & 1);
  });
}
} // namespace

extern "C" {
Word __spruce_scan(const unsigned char *text, Word length,
                   const unsigned char *set, Word setLength, Word back) {
  return findCharacter<true>(text, length, set, setLength, back);
}

Word __spruce_verify(const unsigned char *text, Word length,
                     const unsigned char *set, Word setLength, Word back) {
  return findCharacter<false>(text, length, set, setLength, back);
}

Word __spruce_index(const unsigned char *text, Word length,
                    const unsigned char *part, Word partLength, Word back) {
  Word last = length - partLength;
  if (last < 0 || partLength == 0)
    return last < 0 ? 0 : back ? last + 1 : 1;
  // The C library's search takes linear time on any input.
  if (!back) {
    const void *found = partLength == 1
                            ? __builtin_memchr(text, *part, length)
                            : memmem(text, length, part, partLength);
    return found ? static_cast<const unsigned char *>(found) - text + 1 : 0;
  }
  for (; last >= 0; --last)
    if (text[last] == *part && !__builtin_memcmp(text + last, part, partLength))
      break;
  return last + 1;
}

void __spruce_adjustl(const unsigned char *text, Word length,
                      unsigned char *result) {
  Word blanks = 0;
  while (blanks < length && text[blanks] == ' ')
    ++blanks;
  __builtin_memcpy(result, text + blanks, length - blanks);
  __builtin_memset(result + length - blanks, ' ', blanks);
}

void __spruce_adjustr(const unsigned char *text, Word length,
                      unsigned char *result) {
  // A short string of constant length is shifted as one word.
  if (__builtin_constant_p(length) && length > 0 && length <= 8) {
    unsigned long long word = blankWord;
    __builtin_memcpy(&word, text, length);
    word ^= blankWord;
    // The lowest bit stands in for a string that is all blanks.
    word <<= (__builtin_clzll(word | 1) / 8 - (8 - length)) * 8;
    word ^= blankWord;
    __builtin_memcpy(result, &word, length);
    return;
  }
  Word kept = __spruce_len_trim(text, length);
  __builtin_memset(result, ' ', length - kept);
  __builtin_memcpy(result + length - kept, text, kept);
}

void __spruce_repeat(const unsigned char *text, Word length, Word copies,
                     unsigned char *result) {
  if (length == 1)
    __builtin_memset(result, *text, copies);
  for (; length > 1 && copies > 0; --copies, result += length)
    __builtin_memcpy(result, text, length);
}
}
