//===- MapList.h - All that one construct maps ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_MAPLIST_H
#define SPRUCE_RUNTIME_HOST_MAPLIST_H

#include "Layout.h"
#include "spruce/Runtime/Offload.h"

#include <memory>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace spruce::runtime {

/// Objects of a type that has allocatable or pointer components.
struct Records {
  Section bytes;
  std::int64_t size;
  const DerivedType *type;
};

/// Overlapping list items without gaps, or else one item with a stride.
struct Block {
  Section bytes;
  /// Without To, From and Always.
  std::int64_t flags;
  const char *name;
  /// Those of `bytes` that lie in these ranges are copied.
  std::vector<Range> to = {}, from = {}, alwaysTo = {}, alwaysFrom = {};
  /// `from`, less what is Unchanged.
  std::vector<Range> changed = {};
  std::vector<Range> zeroed = {};
  /// The records that may be copied back.
  std::vector<Records> records = {};
  /// The device address less the host address, once the block is mapped.
  std::intptr_t shift = 0;
};

/// A pointer or descriptor, and some of the data that it leads to.
struct Attachment {
  Range holder;
  /// Empty if it leads nowhere.
  Section target;
  std::int64_t pointerFlags;
};

struct Argument {
  char **address;
  Section target;
};

/// Collects list items in any order, overlapping or not, and reduces them to
/// blocks. It knows nothing of devices.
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
  void addArgument(char **address, char *witness);

  /// Runs the mappers, and fills `blocks`.
  void finish();

  const Construct construct;
  const std::int64_t device;
  const char *const where;

  std::int64_t teams = 0, threads = 0, iterations = 0;
  std::vector<std::int64_t> words;
  std::vector<Argument> arguments;
  /// Disjoint, without gaps, and in order of address.
  std::vector<Block> blocks;
  /// These may overlap any other.
  std::vector<Block> stridedBlocks;
  std::vector<Attachment> attachments;

private:
  struct Piece {
    Range range;
    std::int64_t flags;
    const char *name;
    /// The dynamic type, if it has pointers to be kept from a copy back.
    const DerivedType *type = nullptr;
    std::int64_t elementSize = 0;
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
  void addToBlock(Block &block, const Piece &piece, const Section &bytes) const;
  char *makeWitness(const Section &bytes);
  Section getWitnessed(char *witness) const;

  std::vector<Piece> pieces;
  std::vector<Objects> unvisited;
  /// No address in a strided section tells it from one that crosses it there,
  /// so its witness is the address of its description.
  std::unordered_map<char *, std::unique_ptr<Section>> witnesses;
  std::unordered_map<char *, Range> membersByOwner;
  std::unordered_set<char *> listedHolders;
  /// A user's mapper may follow pointers round a cycle.
  std::set<std::tuple<char *, char *, Mapper, std::int64_t>> pointerTargets;
  /// The list item that is being expanded.
  const char *currentName = nullptr;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_MAPLIST_H
