//===- Residence.h - Data that stays on a device ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_RESIDENCE_H
#define SPRUCE_RUNTIME_HOST_RESIDENCE_H

#include "Section.h"
#include "spruce/Runtime/Residence.h"

#include <map>

namespace spruce::runtime {

/// A set of the host's bytes.
class RangeSet {
public:
  bool empty() const { return ends.empty(); }
  void add(Range range);
  void remove(Range range);
  /// The parts of `range` that are in the set, in order.
  std::vector<Range> findWithin(Range range) const;

private:
  /// By the first byte. No two ranges touch.
  std::map<char *, char *> ends;
};

/// A cache of the host's memory on a device.
class Residence {
public:
  /// That of the calling thread.
  static Residence &get();

  bool holdsData() const { return !current.empty(); }
  bool isIdle() const { return current.empty() && undefined.empty(); }
  /// Whether the host would have to fetch `range`, or to spoil a copy of it.
  bool wouldMove(Range range, bool isWritten) const;
  void giveToHost(Range range, HostUse use);
  void giveAllToHost(HostUse use);

  /// Makes room for `home`. That may move what the device has already.
  void reserve(Range home, int device);
  /// Brings `used` up to date on the device, and returns what its addresses
  /// gain.
  std::intptr_t giveToDevice(Range used, bool isWritten);

private:
  struct Block {
    Range range;
    /// What was allocated, and the copy of the range's first byte in that.
    char *memory, *copy;
    /// It is host memory that the device can reach.
    bool isPinned;
  };
  using Blocks = std::map<char *, Block>;

  Blocks::iterator findFirstBlock(Range range);
  Block allocate(Range range);
  void retire(const Block &block);
  void freeSpares();
  void copy(Range range, bool toDevice);

  int device = 0;
  /// By their first bytes. They do not overlap.
  Blocks blocks;
  /// Blocks that hold nothing, for the next temporary of their size.
  std::vector<Block> spares;
  /// Where the device has the values, and where only the device has.
  RangeSet current, newer;
  /// Where nobody has.
  RangeSet undefined;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_RESIDENCE_H
