//===- StorageTag.h - The storage of a load or store ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_MEMORY_STORAGETAG_H
#define SPRUCE_MEMORY_STORAGETAG_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace spruce {

/// What is known of the intrinsic data that an access touches, for the length
/// of one call of its procedure.
///
/// FIR's loads and stores can carry only TBAA tags to LLVM IR, so this travels
/// as the name of a TBAA root. As such it claims nothing, since accesses under
/// different roots may alias.
struct StorageTag {
  /// Whether a pointer may reach it.
  enum class Reach : char { Unknown = '?', Target = 't', NoTarget = 'n' };

  Reach reach = Reach::Unknown;
  /// Accesses with different numbers do not overlap. Zero says nothing.
  unsigned number = 0;

  std::string encode() const {
    return prefix.str() + char(reach) + std::to_string(number);
  }

  static std::optional<StorageTag> decode(llvm::StringRef text) {
    StorageTag tag;
    if (!text.consume_front(prefix) ||
        text.drop_front().getAsInteger(10, tag.number))
      return std::nullopt;
    tag.reach = Reach(text.front());
    return tag;
  }

  static constexpr llvm::StringLiteral prefix = "spruce.storage ";
};

} // namespace spruce

#endif // SPRUCE_MEMORY_STORAGETAG_H
