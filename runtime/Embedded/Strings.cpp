//===- Strings.cpp - Trimming and comparing strings -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

extern "C" {

Word __spruce_len_trim(const unsigned char *text, Word length) {
  // Eight characters at a time; the last of them is the most significant.
  for (; length >= 8; length -= 8) {
    unsigned long long word;
    __builtin_memcpy(&word, text + length - 8, 8);
    if (word ^= 0x2020202020202020)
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
