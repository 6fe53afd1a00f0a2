//===- Packer.h - Copy scattered runs through one buffer ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_PACKER_H
#define SPRUCE_RUNTIME_HOST_PACKER_H

#include "Section.h"
#include "spruce/Runtime/Packing.h"

namespace spruce::runtime {

using RunIterator = std::vector<Range>::const_iterator;

/// Copies `size` bytes at once, or stops the program.
void transfer(char *to, int toDevice, const char *from, int fromDevice,
              std::int64_t size);

/// A kernel gathers the runs into a buffer, or scatters them from it.
class Packer {
public:
  /// Each run lies `shift` bytes further on in the device's memory.
  Packer(RunIterator first, RunIterator end, std::intptr_t shift);

  /// How many bytes would be transferred.
  std::int64_t getSize() const { return getTableSize() + bytes; }

  /// Returns false, with nothing copied, if the device lacks the kernel or has
  /// no room for the buffer.
  bool copy(int device, bool isToDevice, const char *where) const;

private:
  std::int64_t getTableSize() const { return groups.size() * sizeof(RunGroup); }

  const RunIterator first, end;
  std::vector<RunGroup> groups;
  std::int64_t bytes = 0, unit = sizeof(std::uint32_t);
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_PACKER_H
