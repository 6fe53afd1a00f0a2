//===- MapList.h - All that one construct maps ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_MAPLIST_H
#define SPRUCE_RUNTIME_HOST_MAPLIST_H

#include "spruce/Runtime/Offload.h"

#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace spruce::runtime {

struct Range {
  char *begin, *end;
  std::int64_t size() const { return end - begin; }
  bool operator==(const Range &other) const {
    return begin == other.begin && end == other.end;
  }
};

/// One allocation on the device, and which parts of it are copied.
struct Block {
  Range range;
  /// Without To, From and Always.
  std::int64_t flags;
  const char *name;
  std::vector<Range> to, from, alwaysTo, alwaysFrom;
  /// `from`, less what is Unchanged.
  std::vector<Range> changed;
  /// The device address less the host address, once the block is mapped.
  std::intptr_t shift = 0;
};

/// A pointer or descriptor, and an address in the data that it leads to.
struct Attachment {
  Range holder;
  char *witness;
  bool remembered;
};

struct Argument {
  char **address;
  char *witness;
};

/// Collects list items in any order, overlapping or not, and reduces them to
/// disjoint blocks. It knows nothing of devices.
class MapList {
public:
  MapList(Construct construct, std::int64_t device, const char *where)
      : construct(construct), device(device), where(where) {}

  char *addItem(const void *descriptor, const std::int64_t *section,
                std::int64_t flags, Mapper mapper, const char *name);
  void addBytes(Range range, std::int64_t flags);
  void addComponent(Range descriptor, std::int64_t flags, Mapper mapper);
  void addPointer(Range holder, char *witness, std::int64_t pointerFlags);
  void addMember(char *owner, char *member);

  /// Runs the mappers, and fills `blocks` in order of address.
  void finish();

  const Construct construct;
  const std::int64_t device;
  const char *const where;

  std::int64_t teams = 0, threads = 0, iterations = 0;
  std::vector<std::int64_t> words;
  std::vector<Argument> arguments;
  std::vector<Block> blocks;
  std::vector<Attachment> attachments;
  /// The descriptors of allocatable components.
  std::vector<Range> allocatables;

private:
  struct Piece {
    Range range;
    std::int64_t flags;
    const char *name;
  };

  /// Adjacent objects on which a mapper has yet to run. A work list, unlike
  /// recursion, copes with a linked list of any length.
  struct Objects {
    Range range;
    std::int64_t objectSize;
    std::int64_t flags;
    Mapper mapper;
    const char *name;
  };

  void addHolder(Range holder);

  std::vector<Piece> pieces;
  std::vector<Objects> unvisited;
  std::unordered_map<char *, Range> membersByOwner;
  std::unordered_set<char *> listedHolders;
  /// A user's mapper may follow pointers round a cycle.
  std::set<std::tuple<char *, char *, Mapper, std::int64_t>> pointerTargets;
  /// The list item that is being expanded.
  const char *currentName = nullptr;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_MAPLIST_H
