//===- Packing.h - Scattered bytes that move as one block -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host, the CPU device and GPUs all include this. A buffer on the device
// holds a table of `RunGroup`s, and then the bytes of all their runs in turn.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_PACKING_H
#define SPRUCE_RUNTIME_PACKING_H

#include <stdint.h> // NOLINT(modernize-deprecated-headers): a GPU has no other

namespace spruce::runtime {

/// Runs of one size at equal distances.
struct RunGroup {
  /// Where the first run lies among the packed bytes.
  int64_t offset;
  /// The device's address of that run.
  char *address;
  int64_t size, stride;
};

/// The parameters of the kernel `__spruce_pack`, after the one that
/// libomptarget adds. `unit` is 4 or 1, and divides every address, size and
/// stride.
struct PackRequest {
  RunGroup *table;
  int64_t groups, bytes, unit, isScatter;

  /// Does the share of one among so many threads.
  void run(int64_t thread, int64_t threads) const {
    if (unit == sizeof(uint32_t))
      move<uint32_t>(thread, threads);
    else
      move<uint8_t>(thread, threads);
  }

private:
  const RunGroup &findGroup(int64_t offset) const {
    int64_t first = 0;
    for (int64_t count = groups; count > 1; count -= count / 2)
      if (table[first + count / 2].offset <= offset)
        first += count / 2;
    return table[first];
  }

  template <typename Unit>
  void move(int64_t thread, int64_t threads) const {
    auto *packed = reinterpret_cast<Unit *>(table + groups);
    for (int64_t at = thread; at * unit < bytes; at += threads) {
      const RunGroup &group = findGroup(at * unit);
      int64_t within = at * unit - group.offset;
      auto &place = *reinterpret_cast<Unit *>(
          group.address + within / group.size * group.stride +
          within % group.size);
      if (isScatter)
        place = packed[at];
      else
        packed[at] = place;
    }
  }
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_PACKING_H
