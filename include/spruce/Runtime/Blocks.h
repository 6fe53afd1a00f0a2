//===- Blocks.h - Many trips of an I/O list at once -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// runtime/Embedded and runtime/io both include this file, so it may use no
// header.
//
// A block travels as an item of the list, through Flang's entry points. It
// starts with the descriptor of an empty array, which is all that any other
// runtime sees. Such a runtime takes no trips, and compiled code then transfers
// the items one by one.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_BLOCKS_H
#define SPRUCE_RUNTIME_BLOCKS_H

namespace spruce::runtime {

/// The items of some trips of an implied DO, as they lie in the file.
struct Block {
  /// No true descriptor has this version. Another layout needs another number.
  static constexpr int ownVersion = -1;

  // The members of CFI_cdesc_t, for a vector of no bytes.
  void *address = this;
  __INT64_TYPE__ elementBytes = 1;
  int version = ownVersion;
  unsigned char rank = 1, typeCode = 7, attribute = 0, flags = 0;
  __INT64_TYPE__ lowerBound = 1, extent = 0, stride = 1;

  /// Null only asks how many trips the record has room for. Output may change
  /// the data.
  char *data;
  __INT64_TYPE__ trips, tripBytes;
  /// The size of each piece of a trip whose bytes CONVERT= reverses, and a
  /// zero.
  /// One size stands for any number of pieces. With none, nothing is swapped,
  /// and a unit that needs that takes no trips.
  const unsigned char *words;
  /// The answer. The runtime stops short of a trip that would fail.
  __INT64_TYPE__ tripsTaken = 0;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_BLOCKS_H
