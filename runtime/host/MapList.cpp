//===- MapList.cpp - All that one construct maps --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MapList.h"

#include <flang/ISO_Fortran_binding.h>

#include <algorithm>

using namespace spruce::runtime;

namespace {
/// An array section, as runs of adjacent bytes.
class Section {
public:
  Section(const CFI_cdesc_t &array, const std::int64_t *positions)
      : first(static_cast<char *>(array.base_addr)), runSize(array.elem_len) {
    for (int i = 0; i < array.rank; ++i) {
      std::int64_t start = positions ? positions[2 * i] : 0;
      // The last extent of an assumed-size array is -1.
      std::int64_t count =
          positions ? positions[2 * i + 1] - start + 1 : array.dim[i].extent;
      std::int64_t stride = array.dim[i].sm;
      first += start * stride;
      if (count <= 0) {
        runSize = 0;
      } else if (count > 1) {
        if (stride < 0) {
          first += (count - 1) * stride;
          stride = -stride;
        }
        if (rank == 0 && stride == runSize)
          runSize *= count;
        else
          dimensions[rank++] = {count, stride};
      }
    }
  }

  bool isEmpty() const { return runSize == 0; }
  bool isContiguous() const { return rank == 0; }

  Range getHull() const {
    char *end = first + runSize;
    for (int i = 0; i < rank; ++i)
      end += (dimensions[i].count - 1) * dimensions[i].stride;
    return {first, end};
  }

  template <typename Visit>
  void forEachRun(Visit visit) const {
    forEachRun(first, rank, visit);
  }

private:
  template <typename Visit>
  void forEachRun(char *start, int depth, Visit visit) const {
    if (depth == 0)
      return visit(Range{start, start + runSize});
    const Dimension &dimension = dimensions[depth - 1];
    for (std::int64_t i = 0; i < dimension.count; ++i)
      forEachRun(start + i * dimension.stride, depth - 1, visit);
  }

  struct Dimension {
    std::int64_t count, stride;
  };
  char *first;
  std::int64_t runSize;
  int rank = 0;
  Dimension dimensions[CFI_MAX_RANK];
};
} // namespace

static bool reachesBounds(const CFI_cdesc_t &array,
                          const std::int64_t *positions) {
  for (int i = 0; i < array.rank; ++i)
    if (positions[2 * i] > 0 || positions[2 * i + 1] < array.dim[i].extent - 1)
      return false;
  return true;
}

char *MapList::addItem(const void *descriptor, const std::int64_t *positions,
                       std::int64_t flags, Mapper mapper, const char *name) {
  const auto *array = static_cast<const CFI_cdesc_t *>(descriptor);
  if (!array || !array->base_addr)
    return nullptr;
  if (flags & Overwritten) {
    if (!positions || reachesBounds(*array, positions))
      flags &= ~To;
    positions = nullptr;
  }
  Section section(*array, positions);
  if (section.isEmpty())
    return static_cast<char *>(array->base_addr);
  if (!name)
    name = currentName;

  Range hull = section.getHull();
  if (flags & LookUp)
    return hull.begin;
  if (mapper) {
    if (array->attribute == CFI_attribute_pointer &&
        !pointerTargets.emplace(hull.begin, hull.end, mapper, flags).second)
      return hull.begin;
    pieces.push_back({hull, flags & ~(To | From), name});
    auto size = static_cast<std::int64_t>(array->elem_len);
    section.forEachRun([&](Range run) {
      unvisited.push_back({run, size, flags, mapper, name});
    });
    return hull.begin;
  }

  // The gaps of a strided section may fill fresh device memory, but must never
  // overwrite anything.
  std::int64_t byRun = 0;
  if (!section.isContiguous())
    byRun = flags & Always || construct == Construct::Update ? To | From : From;
  pieces.push_back({hull, flags & ~byRun, name});
  if (flags & byRun)
    section.forEachRun(
        [&](Range run) { pieces.push_back({run, flags, name}); });
  return hull.begin;
}

void MapList::addBytes(Range range, std::int64_t flags) {
  if (range.size() > 0)
    pieces.push_back({range, flags, currentName});
}

void MapList::addHolder(Range holder) {
  if (construct != Construct::Update)
    pieces.push_back({holder, To | Implicit, currentName});
}

void MapList::addComponent(Range descriptor, std::int64_t flags,
                           Mapper mapper) {
  allocatables.push_back(descriptor);
  if (listedHolders.count(descriptor.begin))
    return;
  size_t before = pieces.size();
  char *witness = addItem(descriptor.begin, nullptr, flags, mapper, nullptr);
  // Attaching sends the descriptor. Without data, it must go even under ALLOC.
  if (pieces.size() == before)
    addHolder(descriptor);
  else
    attachments.push_back({descriptor, witness, /*remembered=*/false});
}

void MapList::addPointer(Range holder, char *witness,
                         std::int64_t pointerFlags) {
  if (pointerFlags & MapHolder)
    addHolder(holder);
  if (pointerFlags & Listed)
    listedHolders.insert(holder.begin);
  if (witness)
    attachments.push_back({holder, witness, (pointerFlags & Remembered) != 0});
}

void MapList::addMember(char *owner, char *member) {
  if (!owner || !member || construct == Construct::Update)
    return;
  Range &span =
      membersByOwner.try_emplace(owner, Range{member, member}).first->second;
  span = {std::min(span.begin, member), std::max(span.end, member + 1)};
}

/// `range` starts no earlier than any range in `ranges`.
static void unite(std::vector<Range> &ranges, Range range) {
  if (!ranges.empty() && range.begin <= ranges.back().end)
    ranges.back().end = std::max(ranges.back().end, range.end);
  else
    ranges.push_back(range);
}

void MapList::finish() {
  while (!unvisited.empty()) {
    Objects objects = unvisited.back();
    unvisited.pop_back();
    currentName = objects.name;
    for (char *object = objects.range.begin; object != objects.range.end;
         object += objects.objectSize)
      objects.mapper(this, object, object + objects.objectSize, objects.flags);
  }
  for (auto &[owner, span] : membersByOwner)
    pieces.push_back({span, Implicit, nullptr});

  std::sort(pieces.begin(), pieces.end(), [](const Piece &a, const Piece &b) {
    return a.range.begin < b.range.begin;
  });
  for (const Piece &piece : pieces) {
    if (blocks.empty() || blocks.back().range.end <= piece.range.begin)
      blocks.push_back({piece.range, Implicit, nullptr, {}, {}, {}, {}, {}});
    Block &block = blocks.back();
    block.range.end = std::max(block.range.end, piece.range.end);
    block.flags |= piece.flags & (Delete | Close | Present | Hold);
    if (!(piece.flags & Implicit))
      block.flags &= ~Implicit;
    if (!block.name)
      block.name = piece.name;
    bool always = piece.flags & Always || construct == Construct::Update;
    if (piece.flags & To)
      unite(always ? block.alwaysTo : block.to, piece.range);
    if (piece.flags & From)
      unite(always ? block.alwaysFrom : block.from, piece.range);
    if (piece.flags & From && !(piece.flags & Unchanged) && !always)
      unite(block.changed, piece.range);
  }
}
