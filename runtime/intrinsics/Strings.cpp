//===- Strings.cpp - The intrinsic SPLIT ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Argument.h"

using namespace spruce::intrinsics;

SPRUCE_INTRINSIC(split)
(Argument string, Argument set, Argument position, Argument back) {
  // These are indexed by bytes, and hold characters of `width` bytes each.
  std::string_view text = string.getText(), separators = set.getText();
  size_t width = string.getKind();
  auto isSeparator = [&](int64_t at) {
    for (size_t other = 0; other < separators.size(); other += width)
      if (std::memcmp(&text[(at - 1) * width], &separators[other], width) == 0)
        return true;
    return false;
  };
  int64_t length = text.size() / width, step = back && back.get() ? -1 : 1;
  int64_t at = position.get() + step;
  while (at >= 1 && at <= length && !isSeparator(at))
    at += step;
  position.set(at);
}
